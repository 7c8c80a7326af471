import json
import math

import numpy as np
import pytest

from tests.models.languages import TINY_CHART, language, records, shared_english
from tests.needs import SHARED_DATA, needs_shared
from wordlikeness.models import registry
from wordlikeness.models.base import NotApplicable
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner import learning
from wordlikeness.models.families.learner.constraints import parse_constraint, write_constraint
from wordlikeness.models.families.learner.grammar import Grammar
from wordlikeness.models.families.learner.learning import fit_constraints, learn
from wordlikeness.models.families.learner.settings import Settings
from wordlikeness.readers.constraints import read_constraints
from wordlikeness.readers.language import read_language

TOY = language(("pla", 200), ("ta", 300), ("bami", 200), ("mit", 100), ("lá", 100))


def onsets():
    files = [
        ((SHARED_DATA / "onsets" / n).read_bytes(), n)
        for n in ("learning_data.txt", "features.txt")
    ]
    return read_language(*files).encoding(False)


def test_one_weight_by_hand():
    # Of 100 one-segment words, 10 are p. With a flat prior, P(p) = e^−w / (e^−w + 2) = 0.1.
    encoding = language(("p", 10), ("b", 45), ("a", 45), chart=TINY_CHART).encoding(False)
    grammar = fit_constraints(encoding, ["*[-voice]"], variance=1e6)
    assert grammar.stage().weights == pytest.approx([math.log(4.5)], abs=1e-3)
    assert grammar.harmonies([tuple("ppa")], [None])[0] == pytest.approx(
        -2 * math.log(4.5), abs=1e-2
    )


def test_the_weights_are_at_the_optimum_and_survive_being_stored():
    grammar = learn(TOY.encoding(True), Settings(size=12, complements=True))
    weights, expected = map(np.array, (grammar.stage().weights, grammar.stage().expected))
    gradient = grammar.observed - expected + weights
    assert len(weights) == 12 and (np.where(weights > 0, abs(gradient), -gradient) < 0.01).all()
    stored = Grammar.from_record(json.loads(json.dumps(grammar.record())), grammar.encoding)
    assert stored == grammar
    notation = list(map(write_constraint, grammar.constraints))
    assert [parse_constraint(text, grammar.encoding) for text in notation] == grammar.constraints


def test_a_smaller_grammar_is_a_moment_of_a_larger_one(monkeypatch):
    monkeypatch.setattr(learning, "SIZES", (3, 6))
    small, large = (learn(TOY.encoding(False), Settings(size=size)) for size in (3, 6))
    assert small.stages == large.stages[:1] and small.constraints == large.constraints[:3]


@pytest.mark.parametrize(
    ("text", "word", "violations"),
    [
        ("*#[+sonorant][-syllabic]", "lpalpa", 1),
        ("[+son -syll] #", "mam", 1),
        ("*[+rhyme]", "pamtal", 2),
        ("*[][]", "pam", 2),
        ("* p [^+syllabic]", "plappa", 2),
        ("*[−Voice][−word_boundary]", "pat", 1),
    ],
)
def test_the_notation(text, word, violations):
    grammar = fit_constraints(TOY.encoding(True), [text])
    assert grammar.violations([tuple(word)]).tolist() == [[violations]]


def test_every_faulty_constraint_is_named():
    faulty = {
        "*[+round]": "not one of the features",
        "*[+s]": "not one of the features",
        "*[voice]": "needs a + or a -",
        "*[+voice": "lacks its partner",
        "*[][][][]": "1 to 3 classes",
        "*[]#[]": "only at an edge",
        "*x": "not a segment",
        "*[+syllabic,-voice]": "no segment is",
    }
    with pytest.raises(UserError) as refusal:
        fit_constraints(TOY.encoding(True), list(faulty))
    for line, (text, cause) in zip(str(refusal.value).splitlines(), faulty.items(), strict=True):
        assert text in line and cause in line


@pytest.mark.parametrize("limit", ["MAX_SYMBOLS", "MAX_CLASSES"])
def test_what_would_exhaust_the_memory_is_refused(monkeypatch, limit):
    monkeypatch.setattr(learning, limit, 5)
    with pytest.raises(NotApplicable, match="limit is 5"):
        learn(TOY.encoding(True))


@needs_shared
def test_refitting_the_2008_grammar_recovers_its_weights():
    notation = read_constraints((SHARED_DATA / "onsets/grammar_2008.csv").read_bytes(), "grammar")
    published = [float(row["weight"]) for row in records("onsets/grammar_2008.csv")]
    assert fit_constraints(onsets(), notation).stage().weights == pytest.approx(published, abs=0.01)


@needs_shared
def test_a_grammar_learned_from_onsets_predicts_scholes():
    scholes = records("onsets/scholes1966.csv")
    words = [tuple(row["transcription"].split()) for row in scholes]
    (harmony,) = learn(onsets(), Settings(complements=True)).harmonies(words, [None])
    assert (
        np.corrcoef(np.exp(harmony / 7.4), [float(row["score"]) for row in scholes])[0, 1] >= 0.94
    )


@needs_shared
def test_a_hundred_constraints_project_sonority():
    items = records("daland2011/items.csv")
    words = [tuple(item["transcription"].split()) for item in items]
    result = registry.predict(shared_english("celex"), words, ["hw100:syl"])
    both = np.array([result.predictions["hw100:syl"], [float(item["score"]) for item in items]])
    unattested = [item["attestedness"] == "unattested" for item in items]
    assert np.corrcoef(both[:, unattested])[0, 1] >= 0.70 and np.corrcoef(both)[0, 1] >= 0.80
