"""A draft of the methods paragraph. It states only what the stored data show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import comb

import numpy as np
import pandas as pd
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.regression.r_script import ScriptedFit
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Response, StoredTrial, Study
from wordlikeness.db.versions import definition_as_asked
from wordlikeness.design.blocks import MAIN
from wordlikeness.design.definition import UNHEARD, Block, StudyDefinition
from wordlikeness.design.wording import Part
from wordlikeness.export.analysis_methods import (
    describe_comparison,
    describe_models,
    describe_regressions,
)
from wordlikeness.export.departures import compare_with_plan
from wordlikeness.export.redaction import redact_definition
from wordlikeness.export.rules import list_background_rules, list_task_rules
from wordlikeness.export.upload_methods import describe_upload
from wordlikeness.export.wordings import analysed_wordings, describe_wordings
from wordlikeness.modelling.predictions import Predictions
from wordlikeness.modelling.setup import Modelling
from wordlikeness.modelling.transcriptions import describe_sources
from wordlikeness.models import __version__
from wordlikeness.participants.progress import count_left_out, list_participants
from wordlikeness.participants.rules import list_kinds_of_rule
from wordlikeness.participants.standing import BY_A_RESEARCHER, status_of
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.rows import analysed
from wordlikeness.results.wordings import QUESTION
from wordlikeness.studies.hearing import replaced_recordings
from wordlikeness.studies.seeing import list_replaced_pictures
from wordlikeness.studies.uploaded import UploadedData

# What holds once every list has been answered.
DESIGNS = {
    "every_item": "each of which had every item, in a random order",
    "subsets": "each of which had a balanced subset of the items",
    "latin_square": "which formed a Latin square, so that nobody met two versions of one item",
    "every_pair": "which together had every pair of items once",
    "sampled_pairs": "which together had a balanced sample of the possible pairs",
    "given_pairs": "each of which had the same chosen pairs",
}
LEFT_OUT = {
    "surplus": "finished after their list's places were filled",
    "failed sound check": "failed the sound check",
    "withdrawn": "withdrew",
    "returned": "returned their submission",
    "erased": "had their data erased",
    "in progress": "had not finished",
    "idle": "had not finished",
}


def draft_methods(
    session: Session,
    study: Study,
    blocks: Sequence[Judgements],
    predictions: Predictions,
    fitted: Sequence[ScriptedFit],
) -> str:
    judgements = blocks[0]
    definition = redact_definition(judgements.definition)
    sentences = []
    if judgements.simulated:
        sentences.append("These data are simulated: no real person took part.")
    if not judgements.collected_here:
        sentences += describe_upload(UploadedData(study), judgements)
    else:
        if answered := [each for each in blocks if not each.is_empty]:
            reworded = analysed_wordings(session, study)
            sentences += _describe_groups(definition)
            for block in definition.blocks:
                asked = Part("prompt", block.name) if block.prompt else QUESTION
                sentences += _describe_procedure(definition, block, asked not in reworded)
            sentences += describe_wordings(reworded)
            sentences += [_describe_lists(session, study, each) for each in answered]
            sentences += _describe_hearing(session, study) if definition.audio else []
        sentences += _describe_rules(definition, _describe_background_rules(session, study))
        sentences += _describe_participants(
            list_participants(session, study), count_left_out(session, study)
        )
    if standing := compare_with_plan(session, study):
        sentences += standing.sentences
    for each in blocks:
        first, *others = _describe_evidence(each)
        if len(blocks) > 1:
            first = f"In the block “{each.block.name}”, {first[0].lower()}{first[1:]}"
        sentences += [first, *others, *each.gaps]
    on_models = describe_models(predictions)
    if predictions.provenance:
        on_models += describe_sources(Modelling(session, study))
    paragraphs = [
        " ".join(sentences),
        *describe_regressions(fitted),
        " ".join(on_models + describe_comparison(blocks, predictions)),
        f"The data were analysed with Wordlikeness {__version__}.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _describe_groups(definition: StudyDefinition) -> list[str]:
    sentences = []
    if definition.groups:
        sentences.append(f"Each participant was in one group: {' or '.join(definition.groups)}.")
    if runs := [" then ".join(run) for run in definition.counterbalance]:
        sentences.append(f"The order of these blocks was counterbalanced: {'; '.join(runs)}.")
    return sentences


def _describe_procedure(definition: StudyDefinition, block: Block, one_question: bool) -> list[str]:
    medium = "in writing"
    if audio := block.audio:
        medium = "as recordings with their text" if audio.show_text else "as recordings"
        medium += f", each of which could be played {counted(audio.plays, 'time')} at most"
    layout = "all on one page" if block.layout == "page" else "one at a time"
    ending = "."
    if one_question and block.task.column:
        ending = f", in answer to the question “{block.prompt or definition.texts.question}”"
    where = f"the block “{block.name}”" if definition.names_blocks else "a web browser"
    sentences = [
        f"In {where}, participants {block.task.describe_procedure()}{ending}",
        f"Trials were presented {layout}, {medium}.",
    ]
    sentences += _describe_course(block) + _describe_own_items(definition, block)
    extras = {
        "practice trial": block.practice,
        "filler": block.fillers,
        "attention check": block.checks,
    }
    if present := [counted(len(trials), name) for name, trials in extras.items() if trials]:
        sentences.append(f"Besides the main trials there were {' and '.join(present)}.")
    return sentences


def _describe_own_items(definition: StudyDefinition, block: Block) -> list[str]:
    own = {g: definition.items_in(block, g) for g in definition.groups_of(block)}
    if len({tuple(item.name for item in items) for items in own.values()}) < 2:
        return []
    sizes = "; ".join(f"{group}: {len(items):,}" for group, items in own.items())
    return [f"Which items it had depended on the group ({sizes})."]


def _describe_course(block: Block) -> list[str]:
    timing = block.timing
    settings = {
        f"Only the group {' and the group '.join(block.groups)} had this block.": block.groups,
        f"Each item was presented {block.repeat} times.": block.repeat > 1,
        f"A fixation cross came first, for {timing.fixation_ms} ms.": timing.fixation_ms,
        f"The stimulus was shown for {timing.show_ms} ms.": timing.show_ms,
        f"The deadline for an answer was {timing.deadline_ms} ms.": timing.deadline_ms,
        f"Trials were {timing.gap_ms} ms apart.": timing.gap_ms,
        f"There was a break after every {counted(timing.break_every or 0, 'trial')}.": (
            timing.break_every
        ),
        "Participants were told whether each answer was right.": block.feedback,
        "Its answers were not analysed.": block.task.column and not block.analysed,
    }
    return [sentence for sentence, applies in settings.items() if applies]


def _describe_lists(session: Session, study: Study, judgements: Judgements) -> str:
    assert judgements.responses is not None
    block = judgements.block
    own = select(func.count(StoredTrial.list_number.distinct()))
    lists = session.scalar(own.filter_by(study_id=study.id, block=block.name)) or 0
    answered = judgements.responses["list"].nunique()
    where = "" if block.name == MAIN else f" (in the block “{block.name}”)"
    given = f"Each participant was given one of {counted(lists, 'list')}"
    if answered < lists:
        return f"{given}; the analysis has answers to only {answered:,} of them{where}."
    return f"{given}, {DESIGNS[block.design.kind]}{where}."


def _describe_hearing(session: Session, study: Study) -> list[str]:
    unheard = select(func.count()).select_from(Response).join(Participant)
    sentences = []
    if trials := session.scalar(unheard.where(analysed(study), Response.answer == UNHEARD)):
        sentences.append(f"A recording failed on {counted(trials, 'trial')}, which got no answer.")
    replaced = Counter(("recording", o.answers_count) for o in replaced_recordings(session, study))
    replaced.update(("picture", o.answers_count) for o in list_replaced_pictures(session, study))
    for (kind, kept), number in sorted(replaced.items()):
        sentences.append(
            f"During collection, {counted(number, kind)} had to be replaced, "
            f"and any answers given before that were {'kept' if kept else 'left out'}."
        )
    return sentences


def _describe_background_rules(session: Session, study: Study) -> list[str]:
    """A rule that held for only some wordings of its question names their versions."""
    answered = {p.background_version: p for p in list_participants(session, study) if p.background}
    definitions = {n: definition_as_asked(session, answered[n]) for n in sorted(answered)}
    definitions = definitions or {study.version: definition_of(study)}
    versions: dict[str, list[str]] = defaultdict(list)
    for number, definition in definitions.items():
        for rule in list_background_rules(definition):
            versions[rule].append(str(number))
    return [
        rule if len(numbers) == len(definitions) else f"{rule} (version {', '.join(numbers)})"
        for rule, numbers in versions.items()
    ]


def _describe_rules(definition: StudyDefinition, on_background: list[str]) -> list[str]:
    if reasons := [*on_background, *list_task_rules(definition)]:
        return [f"The study's rules were to leave people out if {', or if '.join(reasons)}."]
    return []


def _describe_participants(people: list[Participant], left_out: Counter[str]) -> list[str]:
    """Who stayed out and why, and who is in although a rule or a full list spoke against it."""
    reasons: Counter[str] = Counter()
    overruled = surplus = 0
    for person in people:
        status = status_of(person)
        if status not in left_out:
            overruled += bool(person.broken_rule)
            surplus += not person.counted
        elif status == "excluded":
            reasons[_name_exclusion(person)] += 1
        else:
            reasons[LEFT_OUT.get(status, status)] += 1
    listed = "; ".join(f"{reason}: {count}" for reason, count in reasons.most_common())
    stayed_out = f"{reasons.total() or 'none'} stayed out of the analysis"
    if listed:
        stayed_out += f" ({listed})"
    sentences = [f"Of {counted(len(people), 'participant')} who consented, {stayed_out}."]
    if overruled:
        kept = counted(overruled, "participant")
        sentences.append(f"A researcher included {kept} whom the rules would have left out.")
    if surplus:
        extra = counted(surplus, "surplus participant")
        sentences.append(f"The analysis includes {extra}, who {LEFT_OUT['surplus']}.")
    return sentences


def _name_exclusion(person: Participant) -> str:
    """Only its kind: what a researcher typed may identify someone."""
    if person.verdict == "exclude":
        return BY_A_RESEARCHER
    kinds = " and ".join(list_kinds_of_rule(person.broken_rule or ""))
    return f"excluded for {kinds}" if kinds else "excluded by the rules"


def _describe_evidence(judgements: Judgements) -> list[str]:
    """How much was judged, how often, and what the score is."""
    responses, items = judgements.responses, len(judgements.items)
    if responses is None:
        scored = judgements.score_table()["score"].count()
        return [f"The scores of {counted(scored, 'item')} were computed elsewhere too."]
    if responses.empty:
        return ["There are no responses to analyse."]
    people = counted(responses["participant"].nunique(), "participant")
    sentences = [f"The analysis rests on {counted(len(responses), 'response')} from {people}."]
    if len(judgements.block.task.stimulus_columns) == 1:
        times, possible = responses["item"].value_counts(), counted(items, "item")
    else:
        times = pd.DataFrame(np.sort(responses[["left", "right"]].to_numpy())).value_counts()
        possible = f"{counted(comb(items, 2), 'possible pair')} of {counted(items, 'item')}"
    often = counted(times.max(), "time")
    if times.min() < times.max():
        often = f"between {times.min():,} and {often}"
    sentences.append(f"Of the {possible}, {len(times):,} were judged, each {often}.")
    if judgements.needs_coding:
        sentences.append("The forms given for each item were counted.")
    elif judgements.shares is None:
        if judgements.block.task.is_free_text and "category" in responses:
            sentences.append("The researcher coded the typed forms into categories.")
        label = judgements.score_label
        label = label if label.startswith("Bradley") else label[0].lower() + label[1:]
        score = "score" if judgements.tally else "acceptability score"
        sentences.append(f"An item's {score} is its {label}.")
    return sentences
