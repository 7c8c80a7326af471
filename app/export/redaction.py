"""Keeping completion codes and credit tokens out of the texts that are published.

A code need not be among the recruiters' exits: it may have been replaced since, or typed straight
into a text. It can be any word, so the closing texts, where codes belong, are not published at all.
The other texts lose whatever could be a code, at the price of an innocent sentence now and then.
"""

import re
from collections.abc import Callable
from urllib.parse import parse_qsl

from wordlikeness.design.definition import Block, StudyDefinition
from wordlikeness.design.texts import is_default

REMOVED = "[removed]"
WITHHELD = "[not published, as it may hold a completion code]"
CLOSING_TEXTS = {"debriefing", "done_heading", "code", "exit_code", "leave", "withdrawn"}
CLOSING_TEXTS |= {"declined", "screened_out", "sound_failed", "full", "credit"}

LINK = re.compile(r"(?:https?://|www\.)[^\s<>)]+|[^\s(<]*[?&]\w+=[^\s<>)]+", re.IGNORECASE)
WORD = re.compile(r"[A-Za-z0-9]{5,}")
CODE_SHAPES = re.compile(
    r"""\d{5}                                 # a long number
    | ^(?=.*\d)[A-Z\d]+$                      # capitals with digits
    | \d[A-Za-z]+\d | [A-Za-z]\d+[A-Za-z]     # letters and digits in turns
    | ^[A-Z]*[B-DF-HJ-NP-TV-XZ]{5}[A-Z]*$     # capitals that nobody could say""",
    re.VERBOSE,
)
CODE_WORDS = re.compile(
    r"\b(?:\w*codes?|c[oó]di(?:go|ce)s?|ko+d\w{0,4}|код\w{0,2}|\w?קוד|token|password"
    r"|prolific|sona|mturk|cloudresearch)\b"
    r"|رمز|كود|कोड|[代密成证證][码碼]|コード|코드",  # these join the words around them
    re.IGNORECASE,
)
# A sentence runs on past a colon, and past a line that it leaves open, to take in what follows.
SENTENCE = re.compile(r"\S.*?(?:[.!?。](?=\s|$)|\Z)", re.DOTALL)


def redact(text: str, definition: StudyDefinition) -> str:
    """A researcher's text without links, codes, and sentences that speak of a code."""
    text = LINK.sub(REMOVED, text)
    for secret in _listed_codes(definition):
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", REMOVED, text, flags=re.I)
    text = SENTENCE.sub(lambda found: REMOVED if CODE_WORDS.search(found[0]) else found[0], text)
    return WORD.sub(lambda found: REMOVED if CODE_SHAPES.search(found[0]) else found[0], text)


def redact_definition(definition: StudyDefinition) -> StudyDefinition:
    """The study as it may be published: no recruiters, and every free text redacted."""

    def clean(text: str) -> str:
        return redact(text, definition)

    texts = {
        name: WITHHELD if name in CLOSING_TEXTS else clean(text)
        for name, text in definition.texts
        if not is_default(name, text)
    }
    questions = [
        question.model_copy(
            update={
                "label": clean(question.label),
                "options": {value: clean(label) for value, label in question.options.items()},
            }
        )
        for question in definition.background
    ]
    return definition.model_copy(
        update={
            "title": clean(definition.title),
            "description": clean(definition.description),
            "texts": definition.texts.model_copy(update=texts),
            "blocks": tuple(_redact_block(block, clean) for block in definition.blocks),
            "background": tuple(questions),
            "recruiters": (),
            "open_link": True,
        }
    )


def _redact_block(block: Block, clean: Callable[[str], str]) -> Block:
    checks = (c.model_copy(update={"instruction": clean(c.instruction)}) for c in block.checks)
    return block.model_copy(
        update={
            "task": block.task.reworded(clean),
            "instructions": block.instructions and clean(block.instructions),
            "prompt": block.prompt and clean(block.prompt),
            "checks": tuple(checks),
        }
    )


def _listed_codes(definition: StudyDefinition) -> list[str]:
    """Each exit, and the codes and tokens in those that are links."""
    exits = [target for recruiter in definition.recruiters for target in recruiter.exits.values()]
    values = [value for target in exits for _, value in parse_qsl(target.partition("?")[2])]
    return [*exits, *(value for value in values if len(value) > 3)]
