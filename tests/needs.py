"""What some tests need and a clone may lack. They skip without it; in CI a skip fails."""

import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(
    not SHARED_DATA.is_dir(), reason="the reference data in ../shared/data is missing"
)
needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
