"""A plan that can be registered: the design, rules, analyses and sample size, with its date."""

import re
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from wordlikeness.analysis.phrases import counted
from wordlikeness.analysis.regression.r_formula import write_legend
from wordlikeness.analysis.regression.specification import Specification
from wordlikeness.analysis.rehearsal.assumptions import Analysis
from wordlikeness.analysis.rehearsal.stage import Stage
from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of, list_count, stored_lists
from wordlikeness.db.tables import Participant, Plan, Regression, Study, now
from wordlikeness.design.balance import balance_report
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.study_file import write_study_file
from wordlikeness.export.redaction import redact_definition
from wordlikeness.export.rules import list_background_rules, list_task_rules
from wordlikeness.models import __version__
from wordlikeness.models.errors import UserError
from wordlikeness.results.regressions import add_regression
from wordlikeness.results.rehearsals import LastRehearsal, find_last_rehearsal

MAX_PLANS = 20
ANALYSIS_RULES = (
    "Each term is tested as a whole, two-sided, at p < .05, on the main trials of the counted "
    "participants. The random effects follow from the design: an intercept for each sampled unit, "
    "and a slope for whatever varies within it. A random term whose variance is estimated as 0 is "
    "dropped, which changes no coefficient."
)


def list_plans(session: Session, study: Study) -> Sequence[Plan]:
    return session.scalars(select(Plan).filter_by(study_id=study.id).order_by(Plan.id)).all()


def list_saved_regressions(session: Session, study: Study) -> list[Specification]:
    saved = select(Regression.specification).filter_by(study_id=study.id).order_by(Regression.id)
    return [Specification.model_validate(each) for each in session.scalars(saved)]


def identify_regression(specification: Specification) -> str:
    """The same for two that differ only in their titles."""
    return specification.model_dump_json(exclude={"title"})


def count_wanted(session: Session, study: Study) -> int:
    return definition_of(study).participants or list_count(session, study)


def make_plan(
    session: Session, study: Study, analyses: Sequence[Analysis], hypotheses: str = ""
) -> Plan:
    """Keep the study as it now stands, and add the plan's regressions to its results."""
    if not analyses:
        raise UserError("A plan needs at least one analysis.")
    definition, lists, source = definition_of(study), stored_lists(session, study), study.study_file
    stages, wanted = (
        [Stage(definition, lists, each) for each in analyses],
        count_wanted(session, study),
    )
    public = redact_definition(definition)
    sections = {
        "Hypotheses": [hypotheses] if hypotheses else [],
        "Design": [*_describe_blocks(public), " ".join(balance_report(public, lists))],
        "Sample size": [
            f"{counted(wanted, 'counted participant')}. Someone who is excluded or does not finish "
            "is replaced, and someone who finishes after the places are filled is left out.",
            *_quote_rehearsal(find_last_rehearsal(session, study), stages),
        ],
        "Exclusion rules": [describe_exclusions(definition)],
        "Analysis": [*(_describe_analysis(stage, wanted) for stage in stages), ANALYSIS_RULES],
        "Study file": [_fence(write_study_file(public), "toml")],
    }
    with writing(session):
        lock(session, study)
        if len(earlier := list_plans(session, study)) >= MAX_PLANS:
            raise UserError(f"A study keeps at most {MAX_PLANS} plans.")
        made_at, begun = now(), _count_begun(session, study)
        parts = _write_head(study, public.title, made_at, begun)
        for heading, paragraphs in sections.items():
            parts += [f"## {heading}", *paragraphs] if paragraphs else []
        specifications = [
            spec.model_copy(update={"title": f"Plan {len(earlier) + 1}: {spec.title}"})
            for spec in (stage.specification for stage in stages)
        ]
        plan = Plan(
            study_id=study.id,
            made_at=made_at,
            document="\n\n".join(parts) + "\n",
            study_file=source,
            participants=wanted,
            regressions=[each.model_dump(mode="json") for each in specifications],
            begun=begun,
        )
        if earlier and not begun:  # it takes the place of the last, and so do its regressions
            for saved in session.scalars(select(Regression).filter_by(study_id=study.id)).all():
                if saved.specification in earlier[-1].regressions:
                    session.delete(saved)
        session.add(plan)
        for specification in specifications:
            present = map(identify_regression, list_saved_regressions(session, study))
            if identify_regression(specification) not in present:
                add_regression(session, study, specification)
    return plan


def describe_exclusions(definition: StudyDefinition) -> str:
    if rules := [*list_background_rules(definition), *list_task_rules(definition)]:
        return f"People are left out if {', or if '.join(rules)}."
    return "No rule leaves out anyone who finishes."


def _count_begun(session: Session, study: Study) -> int:
    """Those who have withdrawn count too: their answers may have been seen."""
    has_begun = Participant.number.is_not(None) & Participant.list_number.is_not(None)
    count = select(func.count()).where(Participant.study_id == study.id, has_begun)
    return session.execute(count).scalar_one()


def _write_head(study: Study, title: str, made_at: datetime, begun: int) -> list[str]:
    when = (
        f"after {counted(begun, 'participant')} had begun" if begun else "before the first answer"
    )
    simulated = " The study is a demonstration, with simulated participants."
    return [
        f"# Plan: {title}",
        f"Made on {made_at:%Y-%m-%d at %H:%M} UTC, {when}, with Wordlikeness {__version__}."
        + (simulated if study.source == "demonstration" else ""),
    ]


def _describe_blocks(definition: StudyDefinition) -> list[str]:
    lines = []
    for block in definition.blocks:
        name = f"Block “{block.name}”" if definition.names_blocks else "Task"
        items = counted(len(definition.items_in(block)), "item")
        line = f"- {name}: {block.task.title}. It has {items}"
        line += f", for the group {' and '.join(block.groups)}." if block.groups else "."
        if block.task.column:
            line += f" The question is “{block.prompt or definition.texts.question}”"
        lines.append(line if block.gives_results else f"{line} It is not analysed.")
    return ["\n".join(lines)]


def _describe_analysis(stage: Stage, people: int) -> str:
    fitter, spec = stage.prepare(people), stage.specification
    where = f" of the block “{stage.block.name}”" if stage.definition.names_blocks else ""
    subset = " and ".join(f"{name} is {' or '.join(kept)}" for name, kept in spec.subset.items())
    where += f", where {subset}" if subset else ""
    parts = [f"A mixed-effects regression{where}, by the {spec.method} method:"]
    parts += [_fence(fitter.formula), " ".join(write_legend(fitter.model))]
    if stage.block.task.is_free_text and not stage.block.correct:
        parts.append("Here `correct` stands for a form in the commonest of the coded categories.")
    return "\n\n".join(filter(None, parts))


def _quote_rehearsal(last: LastRehearsal | None, stages: list[Stage]) -> list[str]:
    """The last one, if it is of one of these analyses."""
    if last is None or last.result is None or last.outdated:
        return []
    rehearsed = Stage(stages[0].definition, stages[0].lists, last.question).specification
    if rehearsed not in [stage.specification for stage in stages]:
        return []
    powers = "; ".join(f"{size.participants:,}: {size.power:.0%}" for size in last.result.sizes)
    found = f"Power by number of participants, from simulated studies, is {powers}."
    return [" ".join([found, *last.result.notes])]


def _fence(text: str, language: str = "") -> str:
    marks = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{marks}{language}\n{text.rstrip()}\n{marks}"
