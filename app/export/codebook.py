"""What each published table and column holds."""

from collections.abc import Mapping, Sequence

from wordlikeness.csv_text import Rows, RowStream
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.parts import KEY_SEPARATOR
from wordlikeness.design.wording import Part
from wordlikeness.export import wordings
from wordlikeness.export.redaction import redact_definition
from wordlikeness.modelling import transcriptions
from wordlikeness.models.registry import describe_model, family_of, is_installed
from wordlikeness.readers.doubtful_people import CHECKS_FAILED
from wordlikeness.readers.responses import TRIAL_COLUMNS
from wordlikeness.results.answer_columns import AnswerColumn, list_answer_columns
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.wordings import QUESTION
from wordlikeness.studies.coding import Coding

TABLES = {
    "responses": "The main trials of the participants who are analysed.",
    "allresponses": "Every trial, practice and fillers too, of everyone who finished, but for any "
    "that were not heard or whose recording or picture was replaced and not counted.",
    "participants": "Everyone whose answers are published, with why any were left out.",
    "lists": "The main trials of each list.",
    "wordings": "Each wording of whatever was edited during the study, and who answered it.",
    "items": "The stimuli and their attributes.",
    "scores": "Each item's score.",
    "forms": "The forms that were typed for each item, as far as they are released.",
    "pairs": "Each pair's share of choices, since the pairs do not link all the items.",
    "transcriptions": "Each item's transcription, and whether it was made automatically.",
    "predictions": "Each model's prediction for each item. Higher means better-formed.",
}
_VERSION = "The study's version on the page that was answered. It rises with each rewording."
_RELEASED = (
    " Empty unless the researcher has released it. In CSV, an apostrophe is put before"
    " text that a spreadsheet would run as a formula."
)
COLUMNS = {
    "participant": "The participant's number in this data set.",
    "list": "The list of trials.",
    "position": "The trial's place in the task, or in the practice.",
    "item": "The item's name.",
    "text": "What was shown, where that is not the item's name.",
    "transcription": "The item's transcription, as the researcher gave it.",
    "recording": "The name of the item's recording, where that is not the item's.",
    "left": "The item shown on the left, or heard first.",
    "right": "The item shown on the right, or heard second.",
    "chosen": "The item that was chosen.",
    "rating": "The rating given.",
    "milliseconds": "The time from the stimulus (for sound, its first end) to the answer.",
    "plays": "How often the recording was played to its end.",
    "recording_version": "Which version of each recording was heard, from 1; left, then right.",
    "version": _VERSION,
    "study_version": _VERSION,
    "after_version": "The study's version on the page of questions after the task.",
    "background_version": "The study's version on the page of background questions.",
    "group": "The participant's group, if the study has groups.",
    "block": "The part of the study.",
    "options": "The keys of the options, in the order in which they were shown.",
    "category": "The researcher's category for the typed form, or else uncoded.",
    "correct": "1 if the answer was the right one, else 0. Empty where there is none.",
    "missed": "1 if the deadline passed with no answer, else 0.",
    "time_problem": "Why there is no time: untimed (no JavaScript), hidden (tab) or reloaded.",
    "kind": "main, practice, filler or check.",
    "status": "counted, surplus (the list was full) or excluded.",
    "reason": "Why the participant is left out of the analysis.",
    "failed_checks": "How many attention checks were failed. Empty if none was answered.",
    "answered": "How many trials were answered, practice included.",
    "seconds": "The time from the start of the practice to the end of the task.",
    "n": "How many responses the figure rests on.",
    "low": "The lower end of the 95% interval.",
    "high": "The upper end of the 95% interval.",
    "first": "One item of the pair.",
    "second": "The other item.",
    "share": "The share of trials in which the first item was chosen.",
    "mean": "The plain mean of the ratings, with the leniency of their raters left in.",
    "z": "The mean of the ratings, each z-scored within its participant.",
    "strength": "The Bradley-Terry strength, in log odds.",
    "proportion_won": "The proportion of its trials in which the item was chosen.",
    "simulated": "Marks data that were simulated, not collected.",
}
_UPLOADED_STANDING = ("participant", "status", "reason")
_KNOWN_IN_UPLOADS = {
    CHECKS_FAILED: "How many attention checks the participant failed.",
    "rt": "The response time, as it was uploaded. jsPsych records milliseconds.",
    "trial_type": "The kind of trial, as it was uploaded. jsPsych records its plug-in.",
    "trial_index": "The trial's place, as it was uploaded. jsPsych counts every screen from 0.",
    "time_elapsed": "As it was uploaded. jsPsych records milliseconds since the study began.",
}


def build_codebook(
    tables: Mapping[str, Rows | RowStream], study: Study, blocks: Sequence[Judgements]
) -> Rows:
    definition = redact_definition(blocks[0].definition)
    reworded = RowStream(*tables["wordings"]).collect() if "wordings" in tables else None
    answers = list_answer_columns(blocks[0].definition, Coding.of(study), with_text=True)
    asked = {column.name: _describe_question(column, definition, reworded) for column in answers}
    rows = []
    for name, table in tables.items():
        own = asked if name == "participants" and blocks[0].collected_here else {}
        rows += [
            [name, column, own.get(column) or _describe(name, column, definition, blocks, reworded)]
            for column in table.columns
        ]
    return Rows(["table", "column", "description"], rows)


def _describe_question(
    column: AnswerColumn, definition: StudyDefinition, reworded: Rows | None
) -> str:
    """`definition` has the wording that may be published."""
    asked = next(each for each in definition.background if each.name == column.question.name)
    labels = wordings.list_wordings(reworded, Part("background", asked.name))
    when = ", asked after the task" if asked.when == "after" else ""
    opening = f"{column.meaning or 'The answer to'} {labels or f'“{asked.label}”'}{when}"
    if labels or column.meaning:
        return f"{opening}."
    options = ", ".join(asked.options)
    kinds = {
        "one": options,
        "several": f"any of {options}, with {KEY_SEPARATOR} between them",
        "number": "a number",
        "text": "free text",
    }
    return f"{opening}: {kinds[asked.kind]}.{_RELEASED if asked.kind == 'text' else ''}"


def _describe(
    table: str,
    column: str,
    definition: StudyDefinition,
    blocks: Sequence[Judgements],
    reworded: Rows | None,
) -> str:
    judgements = blocks[0]
    if table == "wordings":
        return wordings.COLUMNS[column]
    if table == "transcriptions":
        return transcriptions.COLUMNS[column]
    if table == "items" and column in definition.attribute_names:
        order = " < ".join(definition.levels.get(column, ()))
        return f"An attribute of the item{f', ordered {order}' if order else ''}."
    if table == "predictions" and column != "item":
        if not is_installed(column):
            return "Predictions uploaded by the researcher."
        return f"{describe_model(column)}. {family_of(column).load().citation}"
    if not judgements.collected_here and table in ("responses", "participants"):
        trial_columns = TRIAL_COLUMNS[judgements.block.task.name]
        own = trial_columns if table == "responses" else _UPLOADED_STANDING
        if column == judgements.block.task.column and judgements.tally:
            return judgements.block.task.describe_column()
        if column in own:
            return COLUMNS[column]
        return _KNOWN_IN_UPLOADS.get(column, "A column of the uploaded file.")
    if column == "score":
        pooled = any(each.groups for each in blocks)
        return _describe_scores(blocks) + (" It pools the groups." if pooled else "")
    if table == "forms" and column == "share":
        return "The form's share of the item's answers. Unreleased forms are counted together."
    if table == "scores" and column == "correct":
        return "The share of right answers."
    if table == "scores" and column.startswith("share_"):
        return f"The share of answers that were “{column.removeprefix('share_')}”."
    questions = wordings.list_wordings(reworded, QUESTION)
    question = f" The question was {questions}." if questions else ""
    if table != "participants" and (described := _describe_answers(definition, column)):
        return described + question
    if column == "text" and reworded:
        return f"{COLUMNS[column]} Any earlier text is in the table of wordings."
    measure, _, end = column.rpartition("_")
    return COLUMNS.get(column) or f"{COLUMNS[end][:-1]} of {measure}."


def _describe_scores(blocks: Sequence[Judgements]) -> str:
    scored = [each for each in blocks if each.shares is None and not each.needs_coding]
    if len(blocks) == 1:
        what = "score" if blocks[0].tally else "acceptability"
        return f"The item's {what}: {blocks[0].score_label}."
    return " ".join(f"In the block {each.block.name}: {each.score_label}." for each in scored)


def _describe_answers(definition: StudyDefinition, column: str) -> str:
    """What each block puts in a column of answers; empty if it is no such column."""
    described = {
        block.name: block.task.describe_column() + (_RELEASED if block.task.is_free_text else "")
        for block in definition.blocks
        if block.task.column == column
    }
    if len(set(described.values())) == 1:
        return described.popitem()[1]
    return " ".join(f"In the block {name}: {text}" for name, text in described.items())
