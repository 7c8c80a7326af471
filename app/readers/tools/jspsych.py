"""jsPsych has a row for each screen, with stimuli in HTML and buttons counted from 0."""

import html
import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from statistics import median

from wordlikeness.readers.numbers import is_missing, is_number
from wordlikeness.readers.table import Table
from wordlikeness.readers.tools.base import (
    SUBMISSION,
    Record,
    ResultsTable,
    RowGroup,
    add_background,
    build_table,
    list_groups_except,
    number_submissions,
    split_into_records,
)
from wordlikeness.readers.tools.jatos import format_cell

_OWN_COLUMNS = ("trial_type", "trial_index", "time_elapsed", "stimulus", "response")
_PLUGIN = re.compile(r"[a-z]+-[a-z]+-response|survey-(likert|text|multi-choice)")
_WAYS_TO_ANSWER = ("button", "slider", "keyboard", "likert", "multi-choice")
_TYPED_PLUGINS = ("survey-text", "survey-html-form", "survey")
_UNNAMED_QUESTION = re.compile(r"Q\d+")
_SCREEN = re.compile(r"\+|(welcome|ready|break|pause|consent|instructions|thanks|thank you)\W*")


def recognises(table: Table) -> bool:
    if not table.find("trial_type"):
        return False
    has_plugins = any(map(_PLUGIN.fullmatch, set(table.cells("trial_type"))))
    return has_plugins or bool(table.find("trial_index") and table.find("time_elapsed"))


def read(table: Table) -> ResultsTable:
    spellings = {table.find(column): column for column in _OWN_COLUMNS}
    name = table.name
    records = split_into_records(
        replace(table, columns=[spellings.get(c, c) for c in table.columns])
    )
    for _, cells in records:
        cells.setdefault("trial_type", "")
    number_submissions(records)
    _drop_shared_prompt(records)
    for _, cells in records:
        cells["response"] = _get_response(cells)
        cells |= {column: _strip_markup(cell) for column, cell in cells.items() if "<" in cell}
    answers = [
        (cells, key if not _UNNAMED_QUESTION.fullmatch(key) else _name_question(cells, key), answer)
        for _, cells in records
        if _get_way_to_answer(cells) != "likert"
        for key, answer in _parse_survey_answers(cells).items()
    ]
    background = add_background(name, records, [(c[SUBMISSION], q, a) for c, q, a in answers])
    typed = {question for cells, question, _ in answers if cells["trial_type"] in _TYPED_PLUGINS}
    records = [part for record in records for part in _split_by_question(record)]
    questions = {cells.get("question", "Q0") for _, cells in records if _get_way_to_answer(cells)}
    are_named = not all(map(_UNNAMED_QUESTION.fullmatch, questions))
    return build_table(
        name,
        records,
        tool="jspsych",
        last_choices={"item": ["question"] if are_named else []},
        not_trials=_find_other_screens(records),
        typed_columns=frozenset(background[name] for name in typed if name in background),
        index_column="response",
        index_rows=frozenset(
            n for n, c in records if _get_way_to_answer(c) in ("button", "likert")
        ),
    )


def _drop_shared_prompt(records: list[Record]) -> None:
    """A paragraph that most stimuli have, such as “Press 1 to 7”, is no part of any item."""
    shown = {cells.get("stimulus", "") for _, cells in records}
    split = {markup: re.split(r"(?=<(?:p|div|br|h\d)\b)", markup) for markup in shown}
    texts = {m: list(filter(None, map(_strip_markup, parts))) for m, parts in split.items()}
    texts = {markup: parts for markup, parts in texts.items() if parts[1:]}
    uses = Counter(text for parts in texts.values() for text in set(parts))
    prompts = {text for text, count in uses.items() if count > max(len(texts) / 2, 1)}
    items = {m: " ".join(t for t in parts if t not in prompts) for m, parts in texts.items()}
    if prompts and all(items.values()) and len(set(items.values())) == len(items):
        for _, cells in records:
            if cells.get("stimulus") in items:
                cells["stimulus"] = items[cells["stimulus"]]


def _get_response(cells: dict[str, str]) -> str:
    """Before version 7 each plug-in had a column of its own, and a key was its code."""
    key = cells.get("key_press", "")
    if key.isdecimal() and len(key) < 4:
        key = chr(int(key) - 48 if 96 <= int(key) <= 105 else max(int(key), 32)).strip().lower()
    given = (cells.get("response"), cells.get("button_pressed"), cells.get("responses"), key)
    return next((cell for cell in given if cell and cell not in ("null", '"')), "")


@lru_cache(maxsize=4096)
def _strip_markup(markup: str) -> str:
    if markup.startswith(("{", "[")) or not re.search(r"</\w+>|<(br|img|p|div)\b", markup):
        return markup
    text = re.sub(r"</?(p|div|br|h\d|li|td)\b[^<>]*>", " ", markup)
    text = " ".join(html.unescape(re.sub(r"</?[a-zA-Z][^<>]*>", "", text)).split())
    source = re.search(r"""src=["']([^"']+)""", markup)
    return text or (source[1] if source else "")


def _get_way_to_answer(cells: dict[str, str]) -> str:
    return next((way for way in _WAYS_TO_ANSWER if way in cells["trial_type"]), "")


def _name_question(cells: dict[str, str], key: str) -> str:
    return f"{key} of trial {cells.get('trial_index', '')}"


def _parse_survey_answers(cells: dict[str, str]) -> dict[str, str]:
    if not cells["response"].startswith("{"):
        return {}
    try:
        answers = json.loads(cells["response"])
    except (ValueError, RecursionError):
        return {}
    return {format_cell(question): format_cell(answer) for question, answer in answers.items()}


def _split_by_question(record: Record) -> list[Record]:
    answers = _parse_survey_answers(record.cells) if _get_way_to_answer(record.cells) else {}
    return [
        Record(record.number, {"question": question} | record.cells | {"response": answer})
        for question, answer in answers.items()
    ] or [record]


def _find_other_screens(records: list[Record]) -> list[RowGroup]:
    """Instructions, fixation crosses and questionnaires: all but the commonest way to answer."""
    answered = [record for record in records if not is_missing(record.cells["response"])]
    screens = _find_instruction_screens(answered)
    trials = [r for r in answered if r.cells.get("stimulus") not in screens]
    ways: Counter[str] = Counter()
    for _, cells in trials:
        ways[_get_way_to_answer(cells)] += 2 if is_number(cells["response"]) else 1
    if not ways:
        return []
    main = [r for r in answered if _get_way_to_answer(r.cells) == max(ways, key=lambda w: ways[w])]
    shown = {cells.get("stimulus") for _, cells in main}
    groups = list_groups_except(answered, "trial_type", *{c["trial_type"] for _, c in main})
    groups += [RowGroup("stimulus", screen) for screen in screens if screen in shown]
    # Two questions on each word are two measures, which must not be averaged together.
    questions = Counter(cells["question"] for _, cells in main if "question" in cells)
    people = len({cells[SUBMISSION] for _, cells in main})
    on_one_screen = len({number for number, _ in main}) < len(main)
    if questions and on_one_screen and max(questions.values()) > people:
        groups += list_groups_except(main, "question", questions.most_common(1)[0][0])
    return groups


def _find_instruction_screens(answered: list[Record]) -> list[str]:
    """Texts far longer than the stimuli, which everyone left by the first button or by a key."""
    answers = defaultdict(set)
    for _, cells in answered:
        if cells.get("stimulus"):
            answers[cells["stimulus"]].add(cells["response"])
    passed = [s for s, given in answers.items() if all(a == "0" or not is_number(a) for a in given)]
    judged = answers.keys() - passed or answers.keys()
    usual_words = median(len(stimulus.split()) for stimulus in judged) if judged else 0
    return [s for s in passed if len(s.split()) > 2 * usual_words or _SCREEN.fullmatch(s.lower())]
