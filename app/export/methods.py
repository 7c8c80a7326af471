"""A draft of the methods paragraph, with the study's true counts."""

from collections import Counter
from typing import Any

from sqlalchemy.orm import Session

from wordlikeness.analysis.coding import counted
from wordlikeness.db.stored_studies import list_count
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.models import __version__
from wordlikeness.participants.progress import left_out_counts, status_counts
from wordlikeness.results.judgements import Judgements

DESIGNS = {
    "every_item": "each of which had every item, in an order of its own",
    "subsets": "each of which had a balanced subset of the items",
    "latin_square": "which formed a Latin square, so that nobody met two versions of one item",
    "every_pair": "which together had every pair of items once",
    "sampled_pairs": "which together had a balanced sample of the possible pairs",
    "given_pairs": "each of which had the same chosen pairs",
}
LEFT_OUT = {
    "excluded": "excluded",
    "surplus": "finished a list that someone else had already completed",
    "screened out": "screened out",
    "failed sound check": "failed the sound check",
    "withdrawn": "withdrew",
    "returned": "withdrew",
    "erased": "had their data erased",
    "in progress": "did not finish",
    "idle": "did not finish",
}


def methods_paragraph(
    session: Session, study: Study, judgements: Judgements, provenance: dict[str, Any]
) -> str:
    definition, responses = judgements.definition, judgements.responses
    sentences = ["These data are simulated: no real person took part."] * judgements.simulated
    if study.imported is None:
        sentences += _procedure(definition, list_count(session, study))
        sentences += _rules(definition)
        left_out: Counter[str] = Counter()
        for status, count in left_out_counts(session, study).items():
            left_out[LEFT_OUT[status]] += count
        reasons = "; ".join(f"{reason}: {count}" for reason, count in left_out.most_common())
        sentences.append(
            f"Of {counted(status_counts(session, study).total(), 'participant')} who consented, "
            f"{left_out.total() or 'none'} stayed out of the analysis"
            f"{f' ({reasons})' * bool(reasons)}."
        )
    else:
        sentences.append(
            f"Judgements of {counted(len(definition.items), 'item')} were collected elsewhere."
        )
    if responses is not None:
        people = counted(responses["participant"].nunique(), "participant")
        sentences.append(
            f"The analysis rests on {counted(len(responses), 'response')} from {people}."
        )
        if judgements.shares is None:
            label = judgements.score_label
            label = label if label.startswith("Bradley") else label.lower()
            sentences.append(f"An item's acceptability score is its {label}.")
    if provenance:
        sentences.append(
            f"The phonotactic models were trained on the lexicon “{provenance['lexicon']['name']}”."
        )
    sentences.append(f"The software was Wordlikeness {__version__}.")
    return " ".join(sentences)


def _procedure(definition: StudyDefinition, lists: int) -> list[str]:
    items = counted(len(definition.items), "non-word")
    if definition.task == "pairs":
        task = f"chose between pairs drawn from {items}"
    else:
        task = f"rated {items} on a scale from 1 to {definition.scale.points}"
    medium = "in writing"
    if definition.audio:
        plays = counted(definition.audio.plays, "time")
        medium = f"as recordings, each of which could be played {plays} at most"
    layout = "all on one page" if definition.layout == "page" else "one at a time"
    extras = [
        counted(len(trials), name)
        for name, trials in [
            ("practice trial", definition.practice),
            ("filler", definition.fillers),
            ("attention check", definition.checks),
        ]
        if trials
    ]
    return [
        f"In a web browser, participants {task}, "
        f"in answer to the question “{definition.texts.question}”",
        f"Trials were presented {layout}, {medium}.",
        f"Each participant was given one of {counted(lists, 'list')}, "
        f"{DESIGNS[definition.design.kind]}.",
        *[f"Every list also had {' and '.join(extras)}."] * bool(extras),
    ]


def _rules(definition: StudyDefinition) -> list[str]:
    rules = definition.rules
    reasons = [
        f"their {question.name} was not {' or '.join(question.accept)}"
        for question in definition.background
        if question.accept
    ]
    if rules.same_answer_share:
        answer = f"the answer {rules.same_answer}" if rules.same_answer else "the same answer"
        reasons.append(
            f"they gave {answer} on more than {100 * rules.same_answer_share:g}% of trials"
        )
    if rules.failed_checks:
        reasons.append(f"they failed at least {counted(rules.failed_checks, 'attention check')}")
    if rules.seconds_per_trial:
        reasons.append(f"they took under {rules.seconds_per_trial:g} seconds a trial on average")
    return [f"By the study's rules, people were left out if {', or if '.join(reasons)}."] * bool(
        reasons
    )
