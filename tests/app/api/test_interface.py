"""A call gives what its command gives, from the frames that notebooks really hold."""

import doctest
import inspect
import re
import subprocess
import sys
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import wordlikeness as wl
from tests.actors import rows_of
from tests.needs import ROOT
from wordlikeness.cli import main

WORDS = ["B L IH1 K", "B N IH1 K", "L B IH1 K"]
BIGRAM = ["bigram:unsyl"]


def assert_agrees(frame, line):
    ran = CliRunner().invoke(main, line, catch_exceptions=False)
    assert ran.exit_code == 0, ran.stderr
    printed = rows_of(ran.stdout)
    assert list(printed[0]) == list(frame.columns)
    for column, cells in frame.items():
        texts = [row[column] for row in printed]
        if pd.api.types.is_numeric_dtype(cells):
            np.testing.assert_array_equal(cells.astype(float), [float(t or "nan") for t in texts])
        else:
            assert list(cells.fillna("")) == texts
    return ran


def as_in_a_notebook(items):
    typed = items.astype({"attestedness": "category", "sonority": float})
    return typed.set_index("item")


def test_importing_loads_nothing_heavy_and_every_name_is_listed():
    code = "import sys, wordlikeness as wl; print(*dir(wl)); print(*sys.modules)"
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    names, modules = (set(line.split()) for line in ran.stdout.splitlines())
    assert not modules & {"pandas", "numpy", "flask", "sqlalchemy"}
    assert names >= set(wl.__all__) and all(getattr(wl, name) for name in wl.__all__)


@pytest.mark.parametrize(
    "name", [name for name in wl.__all__ if name.islower() and name[0] != "_" and "app" not in name]
)
def test_the_docstrings_examples_run(name, items, responses):
    names = {"wl": wl, "items": items, "responses": responses}
    example = doctest.DocTestParser().get_doctest(getattr(wl, name).__doc__, names, name, None, 0)
    result = doctest.DocTestRunner().run(example)
    assert result.attempted and not result.failed


def test_the_manuals_examples_run(items):
    items.to_csv("items.csv", index=False)
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text())
    exec("\n".join(blocks), {})
    assert Path("models.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    "path", ["predict", "compare", "learn", "regress", "stimuli audit", "stimuli construct"]
)
def test_every_option_is_a_keyword(path):
    command = main
    for name in path.split():
        command = command.get_command(None, name)
    function = inspect.unwrap(getattr(wl, name))
    hints = get_type_hints(function, localns={"pd": pd})
    shared = get_args(hints["reading"])[0].__annotations__ if "reading" in hints else {}
    assert [option.name for option in command.params if option.name not in hints | shared] == []


def test_predict_and_audit_agree_with_their_commands(items):
    items.to_csv("items.csv", index=False)
    line = "predict items.csv --model bigram --model gnm.lin:syl --set gnm.edge_cost=1"
    for given, settings in [
        (as_in_a_notebook(items), {"gnm": {"edge_cost": np.int64(1)}}),
        (Path("items.csv"), {"gnm.edge_cost": 1}),
    ]:
        frame = wl.predict(given, ["bigram", "gnm.lin:syl"], settings=settings)
        ran = assert_agrees(frame, line)
    assert frame.attrs["notes"] == ran.stderr.strip()
    assert_agrees(wl.audit(items, sonority="fine"), "stimuli audit items.csv --sonority fine")


def test_compare_agrees_with_its_command_where_scores_and_levels_are_missing(items):
    items.loc[3, "score"], items.loc[4, "score"], items.loc[5, "sonority"] = np.nan, 999, pd.NA
    items.to_csv("items.csv", index=False)
    for by in ("attestedness", "sonority"):
        frame = wl.compare(as_in_a_notebook(items), human="score", models="bigram", by=by)
        assert_agrees(frame, f"compare items.csv --human score --model bigram --by {by}")
    kept = items.drop(index=[3, 4])
    r = np.corrcoef(kept["score"], wl.predict(kept, BIGRAM)["bigram:unsyl"])[0, 1]
    assert frame["r"].iloc[-1] == pytest.approx(r)
    assert wl.compare(items, "score", BIGRAM, missing=[])["n"].tolist() == [95]


def test_construct_and_learn_agree_with_their_commands(trial):
    onsets = pd.DataFrame({"onset": ["bl", "bn", "lb"], "transcription": ["B L", "B N", "L B"]})
    tails = pd.DataFrame({"tail": ["ossip", "eb"], "transcription": ["AA1 S IH0 P", "EH1 B"]})
    lexicon = pd.DataFrame({"transcription": ["P AA1 T", "S T IY1 K"], "count": [300, 200]})
    for name, frame in {"onsets": onsets, "tails": tails, "lexicon": lexicon}.items():
        frame.to_csv(name, index=False)
    Path("words").write_text("\n".join(WORDS))
    made = wl.construct(onsets, tails, each=1, drop="blossip")
    assert_agrees(made, "stimuli construct onsets tails --each 1 --drop blossip")
    assert pd.api.types.is_integer_dtype(made["sonority"])
    grammar = wl.learn(lexicon=lexicon, size=3, accuracy=[0.1, 0.3])
    assert_agrees(grammar, "learn --lexicon lexicon --size 3 --accuracy 0.1,0.3")
    grammar.to_csv("grammar", index=False)
    for constraints in (grammar, grammar["constraint"]):
        violations = wl.learn(lexicon=lexicon, constraints=constraints, items=WORDS)
        assert_agrees(violations, "learn --lexicon lexicon --constraints grammar --items words")


def test_regress_and_scores_agree_with_their_commands(items, responses):
    responses.loc[::50, "rating"] = np.nan
    responses.to_csv("responses.csv", index=False)
    items.to_csv("items.csv", index=False)
    given = responses.set_index(["participant", "item"]), as_in_a_notebook(items)
    fitted = wl.regress(
        *given, fixed="attestedness", random=["participant", "onset"], only={"sonority": [0, 1, 2]}
    )
    only = "--only sonority=0 --only sonority=1 --only sonority=2"
    options = f"--items items.csv --fixed attestedness --random participant,onset {only}"
    assert_agrees(fitted, f"regress responses.csv {options}")

    line = "study import again responses.csv --items items.csv"
    assert CliRunner().invoke(main, line).exit_code == 0
    assert_agrees(wl.scores(*given, by="Onset"), "study scores again --by onset")
    assert_agrees(wl.study("again").responses(), "study responses again")
    means = responses.groupby("item")["rating"].mean()
    scores = wl.scores(responses).set_index("item")
    assert scores.get("mean", scores["score"]).to_dict() == pytest.approx(means.to_dict())


def test_a_studys_tables_are_those_of_the_commands(trial):
    assert_agrees(trial.responses(all=True), "study responses trial --all")
    assert_agrees(trial.scores(by="onset"), "study scores trial --by onset")
    assert_agrees(trial.lists(), "study lists trial")
    assert "simulated" in trial.participants().attrs["notes"]


def test_predictions_go_back_into_a_filtered_and_sorted_frame(items):
    whole = wl.predict(items, BIGRAM).set_index("item")["bigram:unsyl"]
    part = items[items["score"] > 2].sort_values("score")
    for frame in (part, part.set_index("item", drop=False)):
        assigned = frame.assign(bigram=wl.predict(frame, BIGRAM)["bigram:unsyl"])
        assert list(assigned["bigram"]) == list(whole[part["item"]])


@pytest.mark.parametrize(
    "given",
    [
        tuple(WORDS),
        np.array(WORDS),
        [word.split() for word in WORDS],
        ["ˈblɪk", "ˈbnɪk", "ˈlbɪk"],
        [None, *WORDS, np.nan],
        pd.Series(WORDS, index=["blick", "bnick", "lbick"]),
        pd.Series(WORDS, name="phon", dtype="category"),
        pd.DataFrame(zip(["blick", "bnick", "lbick"], WORDS, strict=True)),
        {"item": ["nan", "a;b|c", 'd,"e"'], "transcription": WORDS, "note": ["x\ny", None, 1.5]},
        [{"transcription": word} for word in WORDS],
    ],
)
def test_every_form_of_the_same_words_gives_the_same_numbers(given):
    expected = wl.predict(WORDS, BIGRAM)["bigram:unsyl"]
    assert list(wl.predict(given, BIGRAM)["bigram:unsyl"]) == list(expected)


def test_a_notebook_is_shown_a_few_readings_and_can_look_up_all(capsys):
    frame = wl.predict({"item": range(50), "transcription": ["ˈblɪk"] * 50}, BIGRAM)
    shown = capsys.readouterr()
    assert not shown.out and shown.err.count("is read as") == 10 and "and 40 more" in shown.err
    assert frame.attrs["notes"].count("is read as B L IH1 K") == 50


@pytest.mark.parametrize(
    ("given", "keywords", "message"),
    [
        (["B L QQ1 K"], {}, 'map={"OLD": "NEW"}'),
        ({"word": ["blick", "bnick"]}, {}, 'transcription="COLUMN"'),
        ("B L IH1 K", {}, "a frame or a list"),
        ([], {}, "empty"),
        (7, {}, "must be a path"),
        (WORDS, {"lexicom": "x"}, "no keyword `lexicom`"),
        (WORDS, {"lexicon_column": {"x": "y"}}, "`lexicon_column`"),
        (WORDS, {"notation": "welsh"}, "american"),
        (WORDS, {"map": "a=b"}, "must be a dict"),
        (WORDS, {"settings": {"bigram.x": 1}}, "settings of bigram"),
    ],
)
def test_a_mistake_is_one_exception_worded_for_python(given, keywords, message):
    with pytest.raises(wl.UserError, match=re.escape(message)) as raised:
        wl.predict(given, BIGRAM, **keywords)
    assert "--" not in str(raised.value)


def test_a_mistyped_data_folder_is_not_created(tmp_path):
    with pytest.raises(wl.UserError, match="no database"):
        wl.study("trial", data=tmp_path / "nowhere")
    assert not (tmp_path / "nowhere").exists()


def test_figures_show_in_a_notebook_and_say_when_data_are_simulated(trial, items):
    assert "Simulated data" in wl.plot_scores(trial.scores(by="onset"))._repr_svg_()
    r = wl.compare(items, "score", BIGRAM)["r"].item()
    assert f"r = {r:.2f}" in wl.plot_models(items, "score", BIGRAM)._repr_svg_()


def test_the_columns_guessed_in_items_beside_responses_are_reported():
    responses = {"participant": [1, 1, 2, 2], "item": ["ba", "bo"] * 2, "rating": [1, 2, 3, 4]}
    items = {"Nonword": ["ba", "bo"], "IPA": ["b a", "b o"]}
    notes = wl.scores(responses, items).attrs["notes"]
    assert "item “Nonword”, transcription “IPA”" in notes
