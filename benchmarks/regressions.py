"""CPU seconds of each regression against lme4 and ordinal, on the same simulated responses.

python -m benchmarks.regressions [CAP]    CAP: the CPU seconds that R gets for each fit (60)
python -m benchmarks.regressions large    8,000 items and 1,400 people, without R
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from wordlikeness.analysis.regression.fitting import fit_regression
from wordlikeness.analysis.regression.r_script import write_r_script
from wordlikeness.analysis.regression.specification import Method, Specification
from wordlikeness.design.attributes import ATTESTEDNESS

METHODS: tuple[Method, ...] = ("linear", "ordinal", "paired", "split")
TERMS = "x + (1 + x | participant) + (1 | item)"
SLOPES = (
    Specification(method="linear", formula=f"rating ~ {TERMS}"),
    Specification(method="logistic", formula=f"correct ~ {TERMS}"),
    Specification(method="ordinal", formula=f"factor(rating) ~ {TERMS}"),
)
R_CALLS = {
    "linear": "lmerTest::lmer({}, data)",
    "logistic": "lme4::glmer({}, data, binomial)",
    "ordinal": "ordinal::clmm({}, data = data)",
}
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


def simulate_sparse(people: int, size: int, each: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """People who differ in their slopes, and each rate a sample of their own from `size` items."""
    rng = np.random.default_rng(size)
    x, person = rng.normal(size=size), np.repeat(np.arange(people), each)
    item = np.concatenate([rng.permutation(size)[:each] for _ in range(people)])
    own = rng.multivariate_normal([0, 0.6], [[0.6, 0.1], [0.1, 0.1]], people)[person]
    felt = own[:, 0] + own[:, 1] * x[item] + rng.normal(0, 0.6, size)[item]
    felt += rng.logistic(size=len(item))
    answers = {"rating": 1.0 + np.digitize(felt, [-2, -0.7, 0.7, 2]), "correct": 1.0 * (felt > 0)}
    responses = pd.DataFrame(
        {"participant": person.astype(str), "item": item.astype(str)} | answers
    )
    return responses, pd.DataFrame({"item": np.arange(size).astype(str), "x": x})


def write_script(spec: Specification, responses: pd.DataFrame, items: pd.DataFrame) -> str:
    """A written formula goes to R's own function as it comes; the others to the exported script."""
    clock = Path(__file__).with_suffix(".R").read_text()
    if spec.formula:
        data = 'data <- merge(read.csv("responses.csv"), read.csv("items.csv"))\n'
        return f"{data}{clock}report(summary({R_CALLS[spec.method].format(spec.formula)}))\n"
    tables = {"responses": responses, "items": items}
    script = write_r_script([spec], tables, {name: f"{name}.csv" for name in tables}).text
    return script.replace("fits <- list()", clock) + "report(fits[[1]])\n"


def seconds_in_r(
    spec: Specification, responses: pd.DataFrame, items: pd.DataFrame, cap: int
) -> float | None:
    """The time of the fit and its summary alone, or None past the cap."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        responses.to_csv(folder / "responses.csv", index=False)
        items.to_csv(folder / "items.csv", index=False)
        (folder / "fit.R").write_text(write_script(spec, responses, items), encoding="utf-8")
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


def seconds_here(spec: Specification, responses: pd.DataFrame, items: pd.DataFrame) -> float:
    start = time.process_time()
    result = fit_regression(responses, items, spec)
    if not result.coefficients:
        raise RuntimeError(result.notes)
    return time.process_time() - start


def list_cases() -> Iterator[tuple[str, Specification, pd.DataFrame, pd.DataFrame]]:
    ratings, pairs, items = simulated(1)
    for method in METHODS:
        spec = Specification(
            method=method,
            fixed="attestedness",
            random=("onset", "tail", "participant"),
            levels={"attestedness": ATTESTEDNESS},
        )
        yield "the paper's", spec, ratings if method in METHODS[:2] else pairs, items
    for spec in SLOPES:
        yield "correlated slopes", spec, *simulate_sparse(81, 600, 159)


def main(cap: int) -> None:
    print("model,method,responses,ours,r,r_over_ours")
    for name, spec, responses, items in list_cases():
        ours, theirs = (
            seconds_here(spec, responses, items),
            seconds_in_r(spec, responses, items, cap),
        )
        over, r = ("", theirs) if theirs else (">", cap)
        row = f"{name},{spec.method},{len(responses)},{ours:.3f},{over}{r:.2f},{over}{r / ours:.1f}"
        print(row, flush=True)


def measure_large() -> None:
    print("method,responses,seconds,peak_megabytes_so_far")
    responses, items = simulate_sparse(1400, 8000, 140)
    for spec in SLOPES:
        seconds = seconds_here(spec, responses, items)
        megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{spec.method},{len(responses)},{seconds:.1f},{megabytes:.0f}", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        if sys.argv[1:] == ["large"]:
            measure_large()
        else:
            main(int(sys.argv[1]) if len(sys.argv) > 1 else 60)
