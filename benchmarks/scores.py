"""Scoring 500,000 simulated responses, against reading them: python -m benchmarks.scores

The baseline is the database driver's time for the same joined rows. Ours runs from the database to
the table of scores with their intervals, as the dashboard's does. SQLite.
"""

import resource
import tempfile
import time
from pathlib import Path

from sqlalchemy import event
from sqlalchemy.orm import Session

from wordlikeness.accounts import first_researcher
from wordlikeness.db.migrate import open_database
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.results.judgements import judgements_of
from wordlikeness.settings import Settings
from wordlikeness.studies.manage import create_study
from wordlikeness.studies.simulation import simulate

ITEMS, PEOPLE = 1000, 5000  # with 100 trials each


def measure(session: Session, task: str) -> None:
    items = [Item(name=f"word{number}") for number in range(ITEMS)]
    kind = "subsets" if task == "likert" else "sampled_pairs"
    design = {"kind": kind, "trials": 100, "lists": 200}
    definition = draft_definition(task, items, task, design=design, participants=PEOPLE)
    study = create_study(session, task, definition, first_researcher(session))
    simulate(session, study)

    queries = []
    event.listen(session.get_bind(), "before_cursor_execute", lambda *a: queries.append(a[2:4]))
    began = time.process_time()
    judgements = judgements_of(session, study)
    loaded = time.process_time()
    assert judgements.score_table()["score"].notna().all()
    ours = time.process_time() - began

    query = next(query for query in queries if "JOIN response" in query[0])
    reading = time.process_time()
    rows = session.connection().connection.cursor().execute(*query).fetchall()
    baseline = time.process_time() - reading
    print(
        f"{task}: {len(rows):,} rows read in {baseline:.2f} s; scores in {ours:.2f} s "
        f"({loaded - began:.2f} s to load): {ours / baseline:.1f} times"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for task in ("likert", "pairs"):
            with Session(open_database(Settings(Path(folder, task)))) as session:
                measure(session, task)
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
