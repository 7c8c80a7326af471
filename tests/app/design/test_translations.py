import re

import pytest

from tests.actors import small_definition
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.language_change import QUESTIONS, SCALE_ENDS
from wordlikeness.design.study_file import read_study_file, write_study_file
from wordlikeness.design.texts import ENGLISH_TEXTS, PAGE_ERRORS, Texts
from wordlikeness.design.translations import CATALOGUES, LANGUAGES, format_number, read_catalogue
from wordlikeness.export.redaction import REMOVED, WITHHELD, redact, redact_definition
from wordlikeness.launch.design import check_consent
from wordlikeness.models.errors import UserError

SOURCES = {*ENGLISH_TEXTS.values(), *QUESTIONS, *SCALE_ENDS, *PAGE_ERRORS}


def placeholders(text):
    return sorted(re.findall(r"\{[^}]*\}?", text))


def test_the_languages():
    assert " ".join(LANGUAGES) == "en ar de es fr he hi it ja ko nl pl pt ru tr zh"


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_a_catalogue_has_every_text_with_its_placeholders(language):
    catalogue = read_catalogue(language)
    assert catalogue.keys() == SOURCES
    for english, text in catalogue.items():
        assert placeholders(text) == placeholders(english), english
        assert text.count("\n") == english.count("\n"), english
    assert sum(english == text for english, text in catalogue.items()) <= 2
    assert "language model" in (CATALOGUES / f"{language}.po").read_text(encoding="utf-8")
    texts = small_definition(language=language).texts
    assert texts.play in texts.play_first


@pytest.mark.parametrize(
    ("language", "button", "direction"),
    [
        ("de", "Weiter", "ltr"),
        ("DE-at", "Weiter", "ltr"),
        ("deu", "Weiter", "ltr"),
        ("pt-BR", "Continuar", "ltr"),
        ("zh-Hans-CN", "继续", "ltr"),
        ("ar-EG", "متابعة", "rtl"),
        ("he", "המשך", "rtl"),
        ("fa", "Continue", "rtl"),
        ("en-GB", "Continue", "ltr"),
        ("qqq-x_1", "Continue", "ltr"),
    ],
)
def test_a_language_code_gives_texts_and_direction(language, button, direction):
    definition = small_definition(language=language)
    assert (definition.texts.next, definition.direction) == (button, direction)


def test_what_the_study_says_stands():
    definition = small_definition(language="ar", direction="ltr", texts={"next": "Continue"})
    assert (definition.direction, definition.texts.next) == ("ltr", "Continue")
    assert definition.texts.start == "بدء"


def test_a_saved_file_follows_an_edited_language():
    saved = write_study_file(small_definition(texts={"start": "Go"}))
    edited = read_study_file(saved.replace('\nlanguage = "en"', '\nlanguage = "he"').encode(), "f")
    assert (edited.texts.next, edited.texts.start, edited.direction) == ("המשך", "Go", "rtl")
    mixed = small_definition(language="he", direction="ltr", texts={"next": "Continue"})
    assert read_study_file(write_study_file(mixed).encode(), "f") == mixed


@pytest.mark.parametrize("language", ["", "-", "German", "de_DE.utf8@x", "../de", "a\0", 7, ["de"]])
def test_what_is_no_language_code_is_refused(language):
    with pytest.raises(UserError, match="language"):
        small_definition(language=language)


def test_a_draft_has_its_question_and_scale_in_its_language():
    items = [Item(name="blick"), Item(name="bnick")]
    pairs = draft_definition("T", items, "pairs", language="de")
    assert pairs.texts.question == "Welches davon wäre das bessere Wort?"
    scale = draft_definition("T", items, "likert", language="he").blocks[0].task
    assert (scale.labels, scale.lowest) == ({1: "גרועה מאוד", 6: "טובה מאוד"}, "right")


def test_numbers_are_written_as_they_can_be_typed():
    numbers = [(0.5, "de"), (0.0125, "en"), (1000.0, "de"), (2.5, "qqq")]
    assert [format_number(*each) for each in numbers] == ["0,5", "0.0125", "1000", "2.5"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translated_default_is_a_default(language):
    definition = small_definition(language=language)
    assert check_consent(definition).outcome == "failed"
    assert redact_definition(definition).texts == definition.texts
    for name in ("consent", "instructions", "question"):
        assert REMOVED not in redact(getattr(definition.texts, name), definition)
    assert redact(f"{definition.texts.code} tulip", definition) == REMOVED
    own = definition.model_copy(update={"texts": Texts(credit="Say tulip")})
    assert redact_definition(own).texts.credit == WITHHELD
