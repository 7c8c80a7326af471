"""The help for terms of art, and the templates' ways with names and numbers."""

import re

from wordlikeness.admin.formats import aligned, model_label, name_models, with_code
from wordlikeness.admin.glossary import GLOSSARY
from wordlikeness.settings import shipped_folder


def test_every_listed_term_is_defined_and_every_definition_is_used():
    listed = set()
    for path in shipped_folder("templates").glob("admin/**/*.html"):
        for statement in re.findall(r"set \w*terms = .*", path.read_text(encoding="utf-8")):
            for names in re.findall(r"\[(.*?)\]", statement):
                listed.update(re.findall(r'"(.*?)"', names))
    assert listed == set(GLOSSARY)


def test_decimal_points_line_up():
    texts = aligned([-9.714, 10.26, 1234.0, 0.05])
    assert [text.rstrip() for text in texts] == ["−9.71", "10.3", "1,234", "0.0500"]
    assert {len(re.split("[.\N{PUNCTUATION SPACE}]", text)[1]) for text in texts} == {4}
    assert aligned([100.0, 2000.0]) == ["100", "2,000"]


def test_a_model_has_its_name_beside_its_code():
    assert model_label("bigram:syl") == "Classical bigram model, syllabified (bigram:syl)"
    assert model_label("my own") == "my own"


def test_only_backticks_become_markup():
    assert with_code("<b> run `a <i>`") == "&lt;b&gt; run <code>a &lt;i&gt;</code>"


def test_models_are_named_in_sentences_and_terms():
    name = "Classical bigram model, syllabified (bigram:syl)"
    assert name_models("with `bigram:syl` controlled for") == f"with {name} controlled for"
    assert name_models("class:`bigram:syl`") == f"class:{name}"
    assert name_models("Adding: bigram:syl, mine:syl.") == f"Adding: {name}, mine:syl."
