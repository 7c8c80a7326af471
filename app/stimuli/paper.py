"""The paper's onsets and tails, as tables to start from."""

from wordlikeness.design.study_file import bundled_study

ONSET_LENGTH = 2


def paper_onsets_and_tails() -> tuple[str, str]:
    onsets, tails = {"onset, transcription, attestedness": ""}, {"tail, transcription": ""}
    for item in bundled_study("daland2011-pairs").items:
        segments, has = item.transcription.split(), item.attributes
        onsets[f"{has['onset']}, {' '.join(segments[:ONSET_LENGTH])}, {has['attestedness']}"] = ""
        tails[f"{has['tail']}, {' '.join(segments[ONSET_LENGTH:])}"] = ""
    return "\n".join(onsets), "\n".join(tails)
