"""Where a study's results depart from its plan."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from cachetools.func import lru_cache
from sqlalchemy import select
from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.regression.specification import Specification
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, Plan, Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.parts import quote_names
from wordlikeness.design.study_file import read_study_file
from wordlikeness.export.plans import (
    describe_exclusions,
    identify_regression,
    list_plans,
    list_saved_regressions,
)
from wordlikeness.results.rows import analysed, took_part
from wordlikeness.studies.hearing import replaced_recordings
from wordlikeness.studies.seeing import list_replaced_pictures

# What can bear on the answers, besides the items and the blocks.
SETTINGS = {"seed", "groups", "counterbalance", "levels", "background"}
SETTINGS |= {"require_javascript", "headphone_check"}
TEXTS = {"question", "instructions"}


@dataclass(frozen=True)
class Standing:
    plan: Plan
    timing: str
    departures: list[str]
    has_begun: bool

    @property
    def sentences(self) -> list[str]:
        """For the methods."""
        if not (self.departures or self.has_begun):
            return [self.timing, "Nobody has taken part yet. The design and regressions follow it."]
        if not self.departures:
            return [self.timing, "The design, exclusions, sample size and regressions follow it."]
        return [self.timing, "The study departs from it as follows.", *self.departures]


def compare_with_plan(session: Session, study: Study) -> Standing | None:
    """The plan that counts is the last one made before the first answer, or else the first.

    So a plan made once answers could be seen hides no departure from an earlier one.
    """
    if not (plans := list_plans(session, study)):
        return None
    timely = [plan for plan in plans if not plan.begun or plan.begun_were_pilot]
    plan = timely[-1] if timely else plans[0]
    timing = f"A plan was made on {plan.made_at:%Y-%m-%d}, "
    if not timely:
        timing += f"after {counted(plan.begun, 'participant')} had begun."
    elif plan.begun:
        timing += "after a pilot that was set aside, and before the first answer of the main study."
    else:
        timing += "before the first answer."
    if later := sum(other.id > plan.id for other in plans):
        timing += f" It was followed by {counted(later, 'plan')} made after answers had come in."
    has_begun = bool(session.scalar(select(Participant.id).where(took_part(study)).limit(1)))
    departures = [
        *_compare_designs(_read_planned(plan.study_file), definition_of(study)),
        *(_compare_people(session, study, plan) if has_begun else ()),
        *_compare_regressions(session, study, plan),
    ]
    for kind, replaced in [
        ("recording", len(replaced_recordings(session, study))),
        ("picture", len(list_replaced_pictures(session, study))),
    ]:
        if replaced:
            departures.append(f"During collection, {counted(replaced, kind)} had to be replaced.")
    return Standing(plan, timing, departures, has_begun)


@lru_cache(8)
def _read_planned(study_file: str) -> StudyDefinition:
    return read_study_file(study_file.encode(), "the plan")


def _compare_designs(planned: StudyDefinition, actual: StudyDefinition) -> Iterator[str]:
    before, after = planned.items_by_name, actual.items_by_name
    blocks = [{block.name: block for block in each.blocks} for each in (planned, actual)]
    for what, names in {
        "Items added": [name for name in after if name not in before],
        "Items removed": [name for name in before if name not in after],
        "Items whose text, transcription or attributes changed": [
            name for name in before if name in after and before[name] != after[name]
        ],
        "Settings changed": _find_changes(
            *(d.model_dump(include=SETTINGS) for d in (planned, actual))
        ),
        "Texts reworded": _find_changes(
            *(d.texts.model_dump(include=TEXTS) for d in (planned, actual))
        ),
    }.items():
        if names:
            yield f"{what}: {quote_names(names)}."
    if list(blocks[0]) != list(blocks[1]):
        yield f"The blocks are {quote_names(blocks[1])}, not {quote_names(blocks[0])}."
    for name in (name for name in blocks[0] if name in blocks[1]):
        if changed := _find_changes(*(each[name].model_dump() for each in blocks)):
            where = f"the block “{name}”" if actual.names_blocks else "the task"
            yield f"Settings of {where} changed: {quote_names(changed)}."
    rules = [describe_exclusions(each) for each in (planned, actual)]
    if rules[0] != rules[1]:
        yield f"The exclusion rules changed. Planned: {rules[0]} Applied: {rules[1]}"
    elif planned.rules.accuracy_blocks != actual.rules.accuracy_blocks:
        yield "The rule on accuracy counts other blocks."


def _find_changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    return [name for name in {**before, **after} if before.get(name) != after.get(name)]


def _compare_people(session: Session, study: Study, plan: Plan) -> Iterator[str]:
    columns = (Participant.verdict, Participant.broken_rule, Participant.counted, analysed(study))
    people = session.execute(select(*columns).where(took_part(study))).all()
    if (size := sum(bool(is_in) for *_, is_in in people)) != plan.participants:
        yield f"The analysis has {counted(size, 'participant')}, not {plan.participants:,}."
    for what, count in {
        "Excluded by a researcher, outside the rules": sum(
            verdict == "exclude" and not rule for verdict, rule, _, _ in people
        ),
        "Included although a rule excludes them": sum(
            bool(rule and is_in) for _, rule, _, is_in in people
        ),
        "Included although the places were filled": sum(
            bool(is_in and not has_place) for _, _, has_place, is_in in people
        ),
    }.items():
        if count:
            yield f"{what}: {counted(count, 'participant')}."


def _compare_regressions(session: Session, study: Study, plan: Plan) -> Iterator[str]:
    def by_content(specifications: list[Specification]) -> dict[str, str]:
        return {identify_regression(s): s.title for s in specifications}

    planned = by_content([Specification.model_validate(each) for each in plan.regressions])
    saved = by_content(list_saved_regressions(session, study))
    if missing := [title for content, title in planned.items() if content not in saved]:
        yield f"Planned regressions that were removed: {quote_names(missing)}."
    if further := [title for content, title in saved.items() if content not in planned]:
        yield f"Regressions that were not planned, and so are exploratory: {quote_names(further)}."
