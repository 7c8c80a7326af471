"""CPU seconds of each regression against lme4 and ordinal, on the same simulated responses.

python -m benchmarks.regressions [CAP]    CAP: the CPU seconds that R gets for each fit (60)
"""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.r_script import write_r_script
from wordlikeness.analysis.regression.specification import Method, Specification
from wordlikeness.design.attributes import ATTESTEDNESS

METHODS: tuple[Method, ...] = ("linear", "ordinal", "paired", "split")
R_START_UP = 4  # seconds allowed beyond the cap for loading packages, which is not timed


def simulated(times: int) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The paper's 96 items, with `times` as many participants: 19 who rate and 48 who choose."""
    rng, item = np.random.default_rng(times), np.arange(96)
    onset, tail, names = item // 2, item % 6, np.char.add("w", item.astype(str))
    items = pd.DataFrame({"item": names, "onset": onset, "tail": tail}).astype(str)
    items["attestedness"] = np.array(ATTESTEDNESS)[onset // 16]
    worth = 1.3 * (onset // 16) + rng.normal(0, 0.5, 48)[onset] + rng.normal(0, 0.3, 6)[tail]
    person, rated = np.divmod(np.arange(19 * times * 96), 96)
    felt = worth[rated] + rng.normal(0, 0.8, 19 * times)[person] + rng.logistic(size=len(rated))
    rating = 1.0 + np.digitize(felt, [0, 1, 2, 3, 4])
    ratings = pd.DataFrame({"participant": person, "item": names[rated], "rating": rating})
    left, right = rng.permuted(np.tile(np.triu_indices(96, 1), times), axis=0)
    person = rng.permutation(len(left)) // 95
    lead = worth[left] - worth[right] + rng.normal(0, 0.3, 48 * times)[person]
    chosen = names[np.where(lead > rng.logistic(size=len(left)), left, right)]
    pairs = pd.DataFrame(
        {"participant": person, "left": names[left], "right": names[right], "chosen": chosen}
    )
    return ratings.astype({"participant": str}), pairs.astype({"participant": str}), items


def seconds_in_r(
    spec: Specification, responses: pd.DataFrame, items: pd.DataFrame, cap: int
) -> float | None:
    """The time of the fit and its summary alone, or None past the cap."""
    tables = {"responses": responses, "items": items}
    script = write_r_script([spec], tables, {name: f"{name}.csv" for name in tables}).replace(
        "fits <- list()", Path(__file__).with_suffix(".R").read_text()
    )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        responses.to_csv(folder / "responses.csv", index=False)
        items.to_csv(folder / "items.csv", index=False)
        (folder / "fit.R").write_text(script + "report(fits[[1]])\n", encoding="utf-8")
        run = subprocess.run(
            ["Rscript", "fit.R"],
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (cap + R_START_UP,) * 2),
        )
    if run.returncode > 0:
        raise RuntimeError(run.stderr)
    return None if run.returncode else float(run.stdout.split()[-1])


def main(cap: int) -> None:
    print("size,method,responses,ours,r,r_over_ours")
    for times in (1, 10):
        ratings, pairs, items = simulated(times)
        for method in METHODS:
            responses = ratings if method in METHODS[:2] else pairs
            spec = Specification(
                method=method,
                fixed="attestedness",
                random=("onset", "tail", "participant"),
                levels={"attestedness": ATTESTEDNESS},
            )
            start = time.process_time()
            result = fit_regression(responses, items, spec)
            ours = time.process_time() - start
            if not result.coefficients:
                raise RuntimeError(result.notes)
            theirs = seconds_in_r(spec, responses, items, cap)
            over, r = ("", theirs) if theirs else (">", cap)
            row = f"{times},{method},{len(responses)},{ours:.3f},{over}{r:.2f},{over}{r / ours:.1f}"
            print(row, flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
