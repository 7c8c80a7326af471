"""Families from other packages. The good one is the manual's example."""

import io
import re
import sys
import tomllib
import zipfile

import pytest

from tests.actors import rows_of, run_jobs, upload
from tests.models.languages import language
from tests.needs import ROOT, on_sqlite
from tests.samples import ITEMS
from wordlikeness.models import registry
from wordlikeness.models.errors import UserError
from wordlikeness.models.family import find_plug_ins

MANUAL = (ROOT / "docs" / "models.md").read_text()
EXAMPLE = re.search(r"(?s)# shortness.py\n(.*?)```", MANUAL)[1]
PROJECT = tomllib.loads(re.search(r"(?s)# pyproject.toml\n(.*?)```", MANUAL)[1])["project"]
FAULTY = EXAMPLE.replace("shortness", "faulty")
TOY, WORDS = language("pa", "pata"), [("a",), ("p", "a")]


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Lays a one-module package out as pip does, on the path of this process."""
    site, modules = tmp_path / "site", []

    def add(name, source, entry_points, version="1.0"):
        info = site / f"{name}-1.0.dist-info"
        info.mkdir(parents=True, exist_ok=True)
        (site / f"{name}.py").write_text(source)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
        (info / "entry_points.txt").write_text(
            "".join(
                f"[{group}]\n" + "".join(f"{key} = {path}\n" for key, path in entries.items())
                for group, entries in entry_points.items()
            )
        )
        modules.append(name)
        sys.modules.pop(name, None)
        monkeypatch.syspath_prepend(site)
        find_plug_ins.cache_clear()

    add(PROJECT["name"], EXAMPLE, PROJECT["entry-points"])
    yield add
    for name in modules:
        sys.modules.pop(name, None)
    find_plug_ins.cache_clear()


def install_faulty(install, source):
    install("faulty", source, {"wordlikeness.models": {"faulty": "faulty:Shortness"}})


def test_the_manuals_example_predicts_and_is_recorded(install):
    result = registry.predict(TOY, WORDS, ["shortness"])
    assert result.predictions == {"shortness:unsyl": [2, 1]}
    assert result.provenance["settings"] == {"shortness:unsyl": {"package": "shortness 1.0"}}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import no_such_module", "No module named 'no_such_module'"),
        ("raise SystemExit('bye')", "bye"),
        ("Shortness = 3", "not a subclass of wordlikeness.models.Model"),
        (FAULTY.replace("citation", "source"), "has no citation"),
        (FAULTY.replace("_fit", "train"), "_fit"),
        (FAULTY.replace('("faulty",)', '"faulty"'), "must be a tuple"),
        (EXAMPLE.replace("shortness", "hw120"), "hw120 is taken"),
        (FAULTY.replace("len(words)", "0"), "ZeroDivisionError"),
        (FAULTY.replace("in words]", "in words[1:]]"), "one finite number for each word"),
        (FAULTY.replace("len(word) ", "float('nan') "), "one finite number for each word"),
    ],
    ids=lambda text: text[:30],
)
def test_a_broken_plug_in_is_named_and_the_rest_run(install, source, cause):
    install_faulty(install, source)
    result = registry.predict(language("pa", "pata", chart=None), WORDS)
    assert {"bigram:syl", "shortness:unsyl"} <= result.predictions.keys()
    (reason,) = [why for name, why in result.left_out.items() if name.startswith("faulty")]
    assert "The plug-in faulty, from faulty 1.0, is broken" in reason and cause in reason


def test_asking_for_a_broken_plug_in_gives_its_fault(install):
    install_faulty(install, "import no_such_module")
    with pytest.raises(UserError, match="no_such_module"):
        registry.resolve_names(["faulty:unsyl"])


@on_sqlite
def test_the_command_runs_a_plug_in(install, command, tmp_path):
    install_faulty(install, "import no_such_module")
    (tmp_path / "lexicon").write_text("p a\np a t a\n")
    (tmp_path / "items").write_text("item,transcription\napa,a p a\n")
    ran = command("predict", tmp_path / "items", "--lexicon", tmp_path / "lexicon")
    assert rows_of(ran.stdout)[0]["shortness:unsyl"] == "0.0"
    assert "no_such_module" in ran.stderr


@on_sqlite
def test_the_dashboard_and_the_export_have_a_plug_in(install, app, researcher):
    install_faulty(install, FAULTY.replace("len(words)", "0"))
    lexicon = researcher.add_toy_lexicon()
    researcher.get("/admin/calculator").press(
        "Audit as stimuli", words=upload(ITEMS), lexicon=lexicon
    )
    researcher.press("Make a Likert study").get("/admin/studies/words/predictions")
    run_jobs(app)
    page = researcher.get("/admin/studies/words/predictions")
    assert "shortness:unsyl" in page.page.thead.text and "hw100:syl" in page.page.thead.text
    assert "Segments below the mean." in page.text and "ZeroDivisionError" in page.text
    page.follow("lpata")
    run_jobs(app)
    assert "shortness:unsyl" in researcher.get(researcher.url).text

    archive = zipfile.ZipFile(
        io.BytesIO(researcher.get("/admin/studies/words/export/data.zip").response.data)
    )
    assert b"shortness:unsyl" in archive.read("data/table-predictions_data.csv")
    assert b"Shortness" in archive.read("codebook.csv")
    assert b"shortness 1.0" in archive.read("models.json")

    # Edited, under the same version.
    install("shortness", EXAMPLE.replace("self.mean - ", "-"), PROJECT["entry-points"])
    researcher.get("/admin/studies/words/predictions")
    run_jobs(app)
    rows = researcher.csv("/admin/studies/words/predictions.csv")
    assert {row["item"]: row["shortness:unsyl"] for row in rows}["lpata"] == "-5.0"
