"""What some tests need and a clone may lack. They skip without it; in CI a skip fails."""

import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the reference data in ../shared/data is missing"
)
needs_languages = pytest.mark.skipif(
    not (find_spec("wordfreq") and find_spec("espeakng_loader")),
    reason="wordlikeness[languages] is not installed",
)
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="it inspects Linux processes")

# For a test in which the database plays no part of its own. Any other runs on both.
on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)
on_postgresql = pytest.mark.parametrize("settings", ["postgresql"], indirect=True)
