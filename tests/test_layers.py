"""What is imported, and when. `make lint` holds the order of the packages."""

import ast
import subprocess
import sys

from tests.needs import ROOT


def loaded_after(code):
    script = f"import sys\n{code}\nprint(*sys.modules)"
    result = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return set(result.stdout.split())


def test_an_import_inside_a_function_states_its_reason():
    """In a comment on it, above its run of imports, or in the docstring of its module."""
    unexplained = []
    for file in (*(ROOT / "app").rglob("*.py"), *(ROOT / "models").rglob("*.py")):
        text = file.read_text()
        tree, lines = ast.parse(text), text.splitlines()
        if "import" in (ast.get_docstring(tree) or ""):
            continue
        for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
            inner = [n for n in ast.walk(function) if isinstance(n, ast.Import | ast.ImportFrom)]
            first = min((node.lineno for node in inner), default=0)
            if first and "#" not in "".join(lines[first - 3 : first]):
                unexplained.append(f"{file.relative_to(ROOT)}:{first}")
    assert not unexplained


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
