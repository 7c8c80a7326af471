"""A study's exclusion rules in words, each to follow “people are left out if”."""

from wordlikeness.analysis.phrases import counted
from wordlikeness.design.definition import StudyDefinition


def list_background_rules(definition: StudyDefinition) -> list[str]:
    asked = (question for question in definition.background if question.accept)
    return [
        f"their answer to the question “{question.name}” was not {' or '.join(question.accept)}"
        for question in asked
    ]


def list_task_rules(definition: StudyDefinition) -> list[str]:
    rules, reasons = definition.rules, []
    if rules.same_answer_share:
        answer = f"the answer {rules.same_answer}" if rules.same_answer else "the same answer"
        reasons.append(
            f"they gave {answer} on more than {100 * rules.same_answer_share:g}% of trials"
        )
    if limit := definition.failed_checks_limit:
        reasons.append(f"they failed at least {counted(limit, 'attention check')}")
    if rules.accuracy:
        reasons.append(f"under {100 * rules.accuracy:g}% of their answers were right")
    if rules.seconds_per_trial:
        reasons.append(f"they took under {rules.seconds_per_trial:g} seconds a trial on average")
    return reasons
