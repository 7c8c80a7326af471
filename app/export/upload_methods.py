"""What the methods paragraph can say of responses that were collected elsewhere."""

from collections import Counter
from statistics import median

from wordlikeness.analysis.phrases import counted
from wordlikeness.participants.standing import BY_A_RESEARCHER
from wordlikeness.readers.doubtful_people import CHECKS_FAILED
from wordlikeness.results.judgements import Judgements
from wordlikeness.studies.importing import SAME_ID
from wordlikeness.studies.uploaded import UploadedData


def describe_upload(data: UploadedData, judgements: Judgements) -> list[str]:
    sentences = ["The judgements were collected elsewhere."]
    responses, people = judgements.responses, judgements.participants
    if reasons := _count_reasons(data):
        everyone = counted(len(data.details.ids), "participant")
        listed = "; ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
        sentences.append(
            f"Of the {everyone}, {reasons.total():,} stayed out of the analysis ({listed})."
        )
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


def _count_reasons(data: UploadedData) -> Counter[str]:
    """What a researcher typed may identify someone, so only what the data show is told."""
    reasons = Counter("had their data erased" for _ in data.details.erased)
    if not data.details.excluded:
        return reasons
    answered, background = Counter(row[0] for row in data.trials.rows), data.background()
    failures = dict(zip(background["participant"], background.get(CHECKS_FAILED, ()), strict=False))
    usual = median(answered.values())
    for label, typed in data.details.excluded.items():
        if typed.startswith(SAME_ID):
            reasons["a further attempt under the same recruiter's ID"] += 1
        elif failures.get(label, "") not in ("", "0"):
            reasons[f"{BY_A_RESEARCHER}, with a failed attention check"] += 1
        elif answered[label] < 0.75 * usual:
            reasons[f"{BY_A_RESEARCHER}, with under three quarters of the usual answers"] += 1
        else:
            reasons[BY_A_RESEARCHER] += 1
    return reasons
