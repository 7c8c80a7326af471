"""What the methods paragraph can say of responses that were collected elsewhere."""

from wordlikeness.analysis.phrases import counted
from wordlikeness.readers.doubtful_people import CHECKS_FAILED
from wordlikeness.results.judgements import Judgements
from wordlikeness.studies.uploaded import UploadedData


def describe_upload(data: UploadedData, judgements: Judgements) -> list[str]:
    """The reasons for exclusions are private, so the author has to add them."""
    sentences = ["The judgements were collected elsewhere."]
    details, responses, people = data.details, judgements.responses, judgements.participants
    fates = {"excluded": details.excluded, "erased": details.erased}
    if gone := [f"{len(who):,} had their data {fate}" for fate, who in fates.items() if who]:
        everyone = counted(len(details.ids), "participant")
        sentences.append(f"Of the {everyone}, {' and '.join(gone)}.")
    if responses is None or people is None or responses.empty:
        return sentences
    answered = responses["participant"].value_counts()
    each = counted(answered.max(), "response")
    if answered.min() < answered.max():
        each = f"between {answered.min():,} and {each}"
    sentences.append(f"Each participant who was analysed gave {each}.")
    if CHECKS_FAILED in people:
        kept = people.loc[people["participant"].isin(answered.index), CHECKS_FAILED]
        failing = int((~kept.isin(["", "0"])).sum()) or "none"
        sentences.append(f"A failed attention check is recorded for {failing} of them.")
    if judgements.block.task.measure == "rating":
        ratings = responses["rating"]
        sentences.append(f"The ratings ranged from {ratings.min():g} to {ratings.max():g}.")
    return sentences
