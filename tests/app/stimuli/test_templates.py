import re

import pytest

from tests.models.harmony import simulated
from tests.models.languages import language
from wordlikeness.models.errors import UserError
from wordlikeness.models.phonology.english import english
from wordlikeness.readers.language import read_language
from wordlikeness.stimuli.english_spelling import spell_english
from wordlikeness.stimuli.templates import fill_template


def names(filling):
    return [found.item.name for found in filling.findings]


def test_items_fit_the_template_and_dropping_one_keeps_the_rest():
    toy, template = simulated("none"), "[+strident]V{p t}aC"
    made = names(fill_template(toy, template, count=20))
    assert len(set(made)) == 20 and not set(made) & {entry.word for entry in toy.lexicon.entries}
    assert all(re.fullmatch("[sʃ][ieyøæuoa][pt]a[^ieyøæuoa]", name) for name in made)
    again = names(fill_template(toy, template, count=20, dropped=[made[3]]))
    assert again[:19] == made[:3] + made[4:] and again[19] not in made
    assert names(fill_template(toy, template, count=20, seed=2)) != made


def test_a_shortfall_is_said_and_no_real_word_is_made():
    made = fill_template(
        language("pa", "ta", "pitp", "tipt", "tipa", "pati", "tapt"), "CV", count=9
    )
    assert sorted(names(made)) == ["pi", "ti"] and "are real" in made.verdict


def test_items_are_spelled_by_the_orthography():
    rules = "spelling,segments\nsh,ʃ\noo,u\nc,k\na,a\nm,m\n"
    words = "shooca\ncama\nmoosha\ncoomoo\nmashoo\n"
    toy = read_language((words.encode(), "words"), None, orthography_file=(rules.encode(), "rules"))
    spelled = {"ʃ": "sh", "u": "oo", "k": "c", "a": "a", "m": "m"}
    items = [found.item for found in fill_template(toy, "CVCV", count=8).findings]
    assert len(items) == 8
    assert all(i.name == "".join(map(spelled.get, i.transcription.split())) for i in items)


def test_english_items_have_one_main_stress():
    for found in fill_template(english(), "CVCVC", count=10).findings:
        assert re.findall(r"\d", found.item.transcription) == ["1", "0"]


@pytest.mark.parametrize(
    ("said", "spelling"),
    [("B L IH1 K", "blick"), ("N AA1 S IH0 P", "nossip"), ("TH EY1 NG K IY0", "thainky")],
)
def test_english_spellings(said, spelling):
    assert spell_english(tuple(said.split())) == spelling


@pytest.mark.parametrize(
    ("template", "cause"),
    [("CVX", "“X” is not"), ("", "1 to 20"), ("C[+foo]", "features"), ("C[+back", "“\\[” is not")],
)
def test_a_faulty_template(template, cause):
    with pytest.raises(UserError, match=cause):
        fill_template(simulated("none"), template)
