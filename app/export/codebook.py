"""What each published table and column holds."""

from wordlikeness.csv_text import Rows
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.wording import Part
from wordlikeness.export import wordings
from wordlikeness.export.redaction import redact_definition
from wordlikeness.modelling import transcriptions
from wordlikeness.models.registry import family_of, is_installed
from wordlikeness.readers.responses import COLUMNS as TRIAL_COLUMNS
from wordlikeness.results.answer_columns import STANDING_COLUMNS
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.wordings import QUESTION

TABLES = {
    "responses": "The main trials of the participants who are analysed.",
    "allresponses": "Every trial, practice and fillers too, of everyone who finished.",
    "participants": "Everyone who finished and did not withdraw, with why any were left out.",
    "lists": "The main trials of each list.",
    "wordings": "Each wording of whatever was edited during the study, and who answered it.",
    "items": "The stimuli and their attributes.",
    "scores": "Each item's acceptability.",
    "pairs": "Each pair's share of choices, since the pairs do not link all the items.",
    "transcriptions": "Each item's transcription, and whether it was made automatically.",
    "predictions": "Each model's prediction for each item. Higher means better-formed.",
}
_VERSION = "The study's version on the page that was answered. It rises with each rewording."
COLUMNS = {
    "participant": "The participant's number in this data set.",
    "list": "The list of trials.",
    "position": "The trial's place in the task, or in the practice.",
    "item": "The item's name.",
    "text": "What was shown, where that is not the item's name.",
    "transcription": "The item's segments, between spaces.",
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
    "background_version": "The study's version on the page of background questions.",
    "group": "The participant's group, if the study has groups.",
    "block": "The part of the study.",
    "options": "The keys of the options, in the order in which they were shown.",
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


def build_codebook(tables: dict[str, Rows], judgements: Judgements) -> Rows:
    definition = redact_definition(judgements.definition)
    rows = [
        [
            name,
            column,
            _describe(name, column, definition, judgements, tables.get("wordings")),
        ]
        for name, table in tables.items()
        for column in table.columns
    ]
    return Rows(["table", "column", "description"], rows)


def _describe(
    table: str,
    column: str,
    definition: StudyDefinition,
    judgements: Judgements,
    reworded: Rows | None,
) -> str:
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
        family = family_of(column).load()
        return f"{family.title}. {family.citation}"
    if not judgements.collected_here and table in ("responses", "participants"):
        trial_columns = TRIAL_COLUMNS[judgements.block.task.name]
        own = trial_columns if table == "responses" else _UPLOADED_STANDING
        return COLUMNS[column] if column in own else "A column of the uploaded file."
    if column == "score":
        return f"The item's acceptability: {judgements.score_label}."
    questions = wordings.list_wordings(reworded, QUESTION)
    question = f" The question was {questions}." if questions else ""
    if table != "participants" and (described := _describe_answers(definition, column)):
        return described + question
    if column == "text" and reworded:
        return f"{COLUMNS[column]} Any earlier text is in the table of wordings."
    if table == "participants" and column not in ("participant", *STANDING_COLUMNS):
        named = (q for q in definition.background if column in (q.name, f"{q.name}_answer"))
        if (asked := next(named, None)) is None:
            return COLUMNS[column]
        if labels := wordings.list_wordings(reworded, Part("background", asked.name)):
            return f"The answer to {labels}."
        return f"The answer to “{asked.label}”: {', '.join(asked.options) or 'a number'}."
    measure, _, end = column.rpartition("_")
    return COLUMNS.get(column) or f"{COLUMNS[end][:-1]} of {measure}."


def _describe_answers(definition: StudyDefinition, column: str) -> str:
    """What each block puts in a column of answers; empty if it is no such column."""
    described = {
        block.name: block.task.describe_column()
        for block in definition.blocks
        if block.task.column == column
    }
    if len(set(described.values())) == 1:
        return described.popitem()[1]
    return " ".join(f"In the block {name}: {text}" for name, text in described.items())
