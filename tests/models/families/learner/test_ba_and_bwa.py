import runpy

import numpy as np
import pytest

from tests.needs import ROOT

EXAMPLE = runpy.run_path(str(ROOT / "docs/examples/ba_and_bwa.py"))


@pytest.mark.parametrize(("name", "r"), [("BA", 0.89), ("BWA", 0.86)])
def test_harmony_rises_with_the_second_consonant_and_falls_with_the_first(name, r):
    grid = np.reshape(list(EXAMPLE["sonority_grid"](EXAMPLE[name]).values()), (5, 5))
    assert (np.diff(grid, axis=1) > -1e-3).all() and (np.diff(grid, axis=0) < 1e-3).all()
    rise = np.arange(5) - np.arange(5)[:, None]
    assert np.corrcoef(grid.ravel(), rise.ravel())[0, 1] == pytest.approx(r, abs=0.02)
