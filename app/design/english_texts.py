"""The defaults and templates' texts that a study in another language still has in English."""

import re
from collections.abc import Iterator
from functools import cache

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.frames import BLANK
from wordlikeness.design.language_change import QUESTIONS, SCALE_ENDS
from wordlikeness.design.study_file import BUNDLED, bundled_study
from wordlikeness.design.texts import ENGLISH_TEXTS, Texts
from wordlikeness.design.translations import ENGLISH, find_catalogue, read_catalogue


def find_english_texts(definition: StudyDefinition) -> dict[str, str]:
    """Each such text, by where a researcher finds it. What they wrote themselves is not judged."""
    catalogue = find_catalogue(definition.language)
    if catalogue == ENGLISH:
        return {}
    translations = set(read_catalogue(catalogue or ENGLISH).values())
    return {
        place: text
        for place, text in _list_texts(definition)
        if text not in translations and _compile_shipped_texts().fullmatch(text)
    }


def _list_texts(definition: StudyDefinition) -> Iterator[tuple[str, str]]:
    for name, text in definition.texts:
        yield f"the text for “{Texts.model_fields[name].description}”", text
    for question in definition.background:
        yield f"the question “{question.name}”", question.label
        for label in question.options.values():
            yield f"the option “{label}” of “{question.name}”", label
    for block in definition.blocks:
        where = f" of the block “{block.name}”" if definition.names_blocks else ""
        yield f"the instructions{where}", block.instructions or ""
        yield f"the prompt{where}", block.prompt or ""
        for number, check in enumerate(block.checks, 1):
            yield f"attention check {number}{where}", check.instruction
        for setting in block.task.worded:
            for label in getattr(block.task, setting).values():
                yield f"the label “{label}”{where}", label


@cache
def _compile_shipped_texts() -> re.Pattern[str]:
    """A template's blanks match anything, since it takes over the researcher's names for them."""
    texts = {*ENGLISH_TEXTS.values(), *QUESTIONS, *SCALE_ENDS}
    texts |= {text for name in BUNDLED for _, text in _list_texts(bundled_study(name))}
    wordings = (BLANK.split(text)[::2] for text in texts)
    patterns = [r"\S.{0,110}".join(map(re.escape, parts)) for parts in wordings if any(parts)]
    return re.compile("|".join(patterns))
