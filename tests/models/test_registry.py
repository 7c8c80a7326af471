import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from tests.models.languages import CHART, language
from tests.needs import ROOT
from wordlikeness.models import __version__, registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.bigram import Bigram
from wordlikeness.models.family import BUNDLED
from wordlikeness.models.fit import Result
from wordlikeness.models.phonology.errors import UnknownSegments

WORDS = [("p", "a"), ("l", "p")]
QUICK = registry.model_names(slow=False)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import wordlikeness.models", "numpy"),
        ("import wordlikeness.cli.predict", "pandas"),
        ("from wordlikeness.models import registry as r; r.resolve_names(['bigram'])", "scipy"),
    ],
)
def test_only_what_is_asked_for_is_imported(code, unwanted):
    script = f"import sys; {code}; sys.exit({unwanted!r} in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_every_family_is_documented():
    manual = "".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))
    assert [f.name for f in BUNDLED if f"`{f.variants()[0]}" not in manual] == []


def test_names():
    assert registry.resolve_names(None) == registry.resolve_names([]) == registry.model_names()
    assert registry.resolve_names(["vl.bi", " Bigram:SYL", "vl"]) == [
        *("vl.bi:syl", "vl.bi:unsyl", "bigram:syl", "vl.uni:syl", "vl.uni:unsyl")
    ]
    assert registry.family_of("featural-trigram:syl").load().slow and "bigram:syl" in QUICK
    with pytest.raises(UserError, match=r"no model coleman:unsyl.*coleman:syl"):
        registry.resolve_names(["coleman:unsyl"])


def test_a_result_records_its_sources_and_survives_json():
    toy = language("pa", "lap")
    result = registry.predict(toy, WORDS, ["gnm.lin:syl", "bigram:syl"], {"gnm": {"edge_cost": 1}})
    assert list(result.predictions) == ["gnm.lin:syl", "bigram:syl"]
    assert result.provenance == {
        "version": __version__,
        "lexicon": {"name": "toy lexicon", "fingerprint": toy.lexicon.fingerprint},
        "chart": {"name": "toy chart", "fingerprint": CHART.fingerprint},
        "settings": {
            "bigram:syl": {},
            "gnm.lin:syl": {"sensitivity": 5.5, "gap_cost": 0.7, "edge_cost": 1},
        },
        "notes": [],
    }
    assert Result(**json.loads(json.dumps(asdict(result)))) == result


def test_without_a_chart_the_featureless_models_run():
    result = registry.predict(language("pa", "lap", chart=None), WORDS)
    ran = {registry.family_of(name).name for name in result.predictions}
    assert ran == {"bigram", "coleman", "vl", "neighbours"}
    assert set(result.left_out.values()) == {"It needs a feature chart."}
    assert {*result.predictions, *result.left_out} == set(registry.model_names())


def test_without_frequencies_one_gnm_runs():
    result = registry.predict(language("pa", "lap"), WORDS, ["gnm"])
    assert list(result.predictions) == ["gnm.lin:syl", "gnm.lin:unsyl"]
    assert "frequency" in result.left_out["gnm.fig:syl"]


def test_frequencies_of_zero_leave_vl_nothing_to_count():
    result = registry.predict(language(("pa", 1, 0), ("lap", 1, 0)), WORDS, ["vl"])
    assert not result.predictions and "every frequency is 0" in result.left_out["vl.bi:syl"]


def test_bare_onsets_run_unsyllabified():
    result = registry.predict(language(("pl", 1, 5), ("t", 1, 5)), WORDS, QUICK)
    assert list(result.predictions) == [name for name in QUICK if name.endswith(":unsyl")]
    assert all("no vowels" in reason for reason in result.left_out.values())


def test_without_a_chart_a_segment_outside_the_lexicon_is_unknown():
    with pytest.raises(UnknownSegments, match=r"not in the lexicon: l \(in l p\)"):
        registry.predict(language("pa", chart=None), WORDS)


@pytest.mark.parametrize(
    "settings",
    [{"gmn": {}}, {"gnm.lin:syl": {}}, {"gnm": {"edge": 1}}, {"gnm": {"edge_cost": "1"}}],
)
def test_bad_settings(settings):
    with pytest.raises(UserError):
        registry.predict(language("pa"), WORDS, ["gnm"], settings)


def test_a_fit_is_reused(monkeypatch):
    toy = language("pa")
    first = registry.predict(toy, WORDS, ["bigram"])
    monkeypatch.setattr(Bigram, "_fit", None)
    assert registry.predict(toy, WORDS, ["bigram"]) == first


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    toy, names = language(("pa", 60), ("lap", 9)), [*QUICK, "featural-trigram"]
    result = registry.predict(toy, WORDS, names, progress=lambda share, _: shares.append(share))
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)

    def cancel(share, activity):
        if "held-out" in activity:
            raise InterruptedError

    toy.fitted.clear()
    with pytest.raises(InterruptedError):
        registry.predict(toy, WORDS, names, progress=cancel)
    assert registry.predict(toy, WORDS, names) == result


@pytest.mark.parametrize(
    ("chosen", "names"),
    [
        ({"size": 120}, ["hw100", "hw120", "hw.tiers"]),
        ({"size": 3}, ["hw3", "hw.tiers"]),
        ({"constraints": ["*#[+sonorant]"]}, ["hw.given"]),
    ],
)
def test_the_learners_settings_decide_its_variants_and_its_fit_can_be_stored(chosen, names):
    toy, settings = language(("pla", 200), ("ta", 300), ("mit", 100)), {"hw": chosen}
    result = registry.predict(toy, WORDS, ["hw"], settings)
    assert list(result.predictions) == [f"{n}:{form}" for n in names for form in ("syl", "unsyl")]
    trained, _ = registry.plan_fits(toy, list(result.predictions), settings)
    record = json.loads(json.dumps(trained.train().record()))
    toy.fitted.clear()
    restored = registry.plan_fits(toy, list(result.predictions), settings)[0].restore(record)
    assert restored.predict(WORDS) == trained.predict(WORDS)
    assert restored.predict(WORDS).predictions.items() <= result.predictions.items()


def test_every_model_has_a_readable_name_of_its_own():
    names = registry.model_names()
    assert len({registry.describe_model(name) for name in names}) == len(names)
    assert (
        registry.describe_model("hw150:syl") == "Phonotactic Learner, 150 constraints, syllabified"
    )
    assert registry.describe_model("neighbours:unsyl") == "Neighbourhood density"
    assert registry.describe_model("my own") == "my own"
