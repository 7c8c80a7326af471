"""What the cache of trained models saves, on the bundled English lexicon.

    python -m benchmarks.train_once [PATH/TO/uci-phonotactic-calculator]

It starts from an empty cache, so it takes as long as a first training. Every row is a new process,
except the dashboard's, whose pages and jobs run in this one. The items and answers are simulated.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy.orm import Session

from benchmarks.models import ITEMS, WORDS, measure, write_items, write_lexicon
from tests.actors import Researcher, run_jobs
from wordlikeness import create_app
from wordlikeness.db.stored_studies import definition_of, study_named
from wordlikeness.settings import Settings
from wordlikeness.studies.editing import change_study

COMMAND = Path(sys.executable).with_name("wordlikeness")


def cpu_seconds(*arguments: object) -> float:
    before = os.times()
    subprocess.run([COMMAND, *map(str, arguments)], check=True, capture_output=True)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def time_dashboard() -> Iterator[tuple[str, float]]:
    for line in ("study create trial --from daland2011-likert", "study simulate trial"):
        cpu_seconds(*line.split())
    app = create_app(Settings.from_environment())
    researcher = Researcher(app)
    researcher.get("/admin/studies/trial/scores")  # loads the dashboard

    def wait_for(url: str) -> float:
        start = time.process_time()
        researcher.get(url)
        run_jobs(app)
        page = researcher.get(url)
        assert page.status == 200 and "hw400" in page.text and not page.page.select("[data-job]")
        return time.process_time() - start

    yield "the dashboard's first comparison", wait_for("/admin/studies/trial/comparison")
    with Session(app.extensions["engine"]) as session:
        study = study_named(session, "trial")
        first, *rest = definition_of(study).model_dump()["items"]
        change_study(session, study, items=[first | {"transcription": "B L IY1 G IH0 P"}, *rest])
    yield "the same, one transcription corrected", wait_for("/admin/studies/trial/comparison")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("calculator", type=Path, nargs="?", help="the peer's command")
    calculator = parser.parse_args().calculator
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(
            WORDLIKENESS_CACHE=f"{name}/cache", WORDLIKENESS_DATA=f"{name}/data", DATABASE_URL=""
        )
        lines = write_items(folder / "both.csv", 2 * ITEMS).read_text().splitlines(keepends=True)
        items, others = folder / "items.csv", folder / "others.csv"
        items.write_text("".join(lines[:ITEMS]))
        others.write_text("".join(lines[ITEMS:]))
        peer = None
        if calculator:
            files = write_lexicon(folder / "lexicon.csv", WORDS), items, "scores.csv"
            peer = measure([calculator.absolute(), "--no-progress", *files], folder).cpu_seconds
        first = cpu_seconds("predict", items)
        print("| Work | CPU seconds | Of the first time | Of UCI |\n|---|--:|--:|--:|")

        def row(title: str, seconds: float) -> None:
            against = f"{seconds / peer:.2f}" if peer else ""
            print(f"| {title} | {seconds:.1f} | {seconds / first:.3f} | {against} |", flush=True)

        row("`predict` with all models, the first time", first)
        row("the same on other items", cpu_seconds("predict", others))
        row("`hw400:syl` alone, afterwards", cpu_seconds("predict", others, "--model", "hw400:syl"))
        for title, seconds in time_dashboard():
            row(title, seconds)


if __name__ == "__main__":
    main()
