"""What may import what."""

import subprocess
import sys

import pytest

from tests.needs import ROOT


def loaded_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


@pytest.mark.parametrize(
    ("folders", "forbidden"),
    [
        (["models"], {"app", "flask", "sqlalchemy", "pandas"}),
        (["app/design", "app/analysis", "app/readers"], {"flask", "wordlikeness.db", "sqlalchemy"}),
    ],
)
def test_the_pure_packages_stay_pure(folders, forbidden):
    files = [file for folder in folders for file in (ROOT / folder).rglob("*.py")]
    modules = [
        ".".join(("wordlikeness", *file.relative_to(ROOT).with_suffix("").parts))
        .replace(".app.", ".")
        .removesuffix(".__init__")
        for file in files
        if file.parent != ROOT / "models" / "data"  # scripts with dependencies of their own
    ]
    assert len(modules) > 10
    assert not loaded_after(f"import {', '.join(modules)}") & forbidden


def test_serving_a_participant_loads_no_analysis_library(tmp_path):
    loaded = loaded_after(
        f"""
from pathlib import Path
from sqlalchemy.orm import Session
from wordlikeness import create_app
from wordlikeness.settings import Settings
from tests.actors import Person, open_study
app = create_app(Settings(Path({str(tmp_path)!r})))
open_study(Session(app.extensions["engine"]))
assert Person(app).start().finish().code
"""
    )
    assert not loaded & {"pandas", "statsmodels", "altair", "vl_convert", "scipy", "av", "httpx"}
