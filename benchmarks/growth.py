"""Every page, command and Python function, on a small input and a tenfold one, worst first:

    python -m benchmarks.growth [ITEMS] [WORD]

ITEMS is the size of the tenfold study, by default 2,000, and WORD keeps to the names that hold it.
Times are CPU seconds in one process, after a round that loads the libraries and the lexicon. The
data are simulated, and the models are the quick ones.
"""

import contextlib
import io
import itertools
import os
import random
import secrets
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from flask import Flask, Response
from flask.testing import FlaskClient
from sqlalchemy.orm import Session

import wordlikeness as wl
from tests.actors import Researcher, run_jobs
from wordlikeness.application import create_app, create_dashboard
from wordlikeness.cli import COMMANDS, main
from wordlikeness.db.engine import writing
from wordlikeness.db.stored_studies import study_named
from wordlikeness.design.definition import Item
from wordlikeness.design.drafts import draft_definition
from wordlikeness.design.study_file import write_study_file
from wordlikeness.jobs.queue import cancel_request
from wordlikeness.modelling.predictions import predictions_of

Work = dict[str, Callable[[], object]]

ONSETS = ("B", "K", "S", "M", "B L", "P R", "S T", "F L", "B N", "L B", "Z R", "V L")
VOWELS = ("IY1", "IH1", "EH1", "AE1", "AA1", "UW1")
CONSONANTS = ("P", "T", "K", "B", "D", "G", "F", "S", "M", "N", "Z", "L")
ITEMS_FOR_EACH_PERSON, TRIALS = 5.7, 100  # the first as in a study of 8,000 items and 1,400 people
MODEL = "bigram:unsyl"
# What stands for each part of a route that varies, and the routes that need more than that.
ROUTE_VALUES = {"table_format": "csv", "image_format": "svg", "number": 1, "form": "zip"}
NAMED_PAGES = (
    *("figures/scores.svg", f"figures/model.svg?model={MODEL}", f"comparison/model?model={MODEL}"),
    *("predictions.csv", "export/responses.csv", "export/lists.csv", "export/payment.csv"),
    *("export/data.xlsx", "items?sort=-1&find=b", "scores?sort=1&page=2"),
)


class Timing(NamedTuple):
    first: float
    again: float = 0
    size: int = 0  # of a page, in bytes


def make_items(count: int) -> list[Item]:
    words = list(itertools.product(ONSETS, VOWELS, CONSONANTS, ("IH0", "AH0"), CONSONANTS))
    return [
        Item(
            name="".join(filter(str.isalpha, "".join(word))).lower(),
            transcription=" ".join(word),
            attributes={
                "onset": word[0].replace(" ", "").lower(),
                "attestedness": "attested" if word[0] in ONSETS[:8] else "unattested",
            },
        )
        for word in random.Random(count).sample(words, count)
    ]


def run_command(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        main([str(each) for each in arguments], standalone_mode=False)


def list_pages(app: Flask, client: FlaskClient, slug: str) -> Work:
    """Every page of a study that its address alone can reach."""
    routes, values = create_dashboard(app).url_map, ROUTE_VALUES | {"slug": slug}
    root = f"/admin/studies/{slug}/"
    paths = [
        rule.build({name: values[name] for name in rule.arguments})[1]
        for rule in routes.iter_rules()
        if "GET" in rule.methods and {"slug"} <= rule.arguments <= values.keys()
    ]
    names = [path.removeprefix(root) for path in paths if path.startswith(root)]
    return {f"page {name}": partial(client.get, root + name) for name in [*names, *NAMED_PAGES]}


def list_functions(slug: str, folder: Path) -> Work:
    study = wl.study(slug)
    responses, scores, items = study.responses(), study.scores(), study.items()
    scored = items.merge(scores[["item", "score"]])
    tables = {
        "responses": responses,
        "items": items,
        "scored": scored,
        "spellings": items[["item"]],
    }
    for name, frame in tables.items():
        frame.to_csv(folder / f"{name}.csv", index=False)
    lexicon, image = list(items["transcription"]), folder / "plot.svg"
    work: Work = {
        "study.responses": study.responses,
        "study.scores": study.scores,
        "study.participants": study.participants,
        "study.lists": study.lists,
        "study.items": study.items,
        "predict": lambda: wl.predict(items, [MODEL]),
        "scores": lambda: wl.scores(responses, items),
        "compare": lambda: wl.compare(scored, "score", [MODEL]),
        "regress": lambda: wl.regress(responses, items, fixed="attestedness", method="linear"),
        "conditions": lambda: wl.conditions(responses, items, by="attestedness"),
        "audit": lambda: wl.audit(items),
        "construct": lambda: wl.construct(template="CVCVC", count=len(items) // 10),
        "transcribe": lambda: wl.transcribe(list(items["item"])),
        "learn": lambda: wl.learn(size=2, longest=2, lexicon=lexicon),
        "observed_expected": lambda: wl.observed_expected(lexicon=lexicon),
        "languages": wl.languages,
        "save_table": lambda: wl.save_table(scores, folder / "scores.tex"),
        "plot_scores": lambda: wl.plot_scores(scores).save(image),
        "plot_models": lambda: wl.plot_models(scored, "score", [MODEL]).save(image),
        "plot_conditions": lambda: wl.plot_conditions(study, by="attestedness").save(image),
        "rehearse": lambda: wl.rehearse(
            study, fixed="attestedness", effect=1, participants=len(items) // 10, runs=10
        ),
    }
    return {f"wl.{name}": function for name, function in work.items()}


def list_commands(slug: str, folder: Path) -> Work:
    """`list_functions` has written the tables. `study export` is timed as its page."""
    arguments = {
        "study lists": [slug],
        "study responses": [slug],
        "study scores": [slug],
        "predict": [folder / "items.csv", "--model", MODEL],
        "compare": [folder / "scored.csv", "--human", "score", "--model", MODEL],
        "stimuli audit": [folder / "items.csv"],
        "regress": [
            folder / "responses.csv",
            "--items",
            folder / "items.csv",
            "--fixed",
            "attestedness",
        ],
        "learn": ["--size", 2, "--longest", 2, "--lexicon", folder / "items.csv"],
        "transcribe": [folder / "spellings.csv"],
        "languages": [],
        "backup": [folder / f"{slug}.backup"],
    }
    return {name: partial(run_command, *name.split(), *more) for name, more in arguments.items()}


def measure(work: Callable[[], object]) -> Timing | None:
    """A page is viewed twice, a download once. None if it does not apply to this study."""
    began = time.process_time()
    reply = work()
    first = time.process_time() - began
    if isinstance(reply, Response) and reply.status_code != 200:
        return None
    if not isinstance(reply, Response) or "Content-Disposition" in reply.headers:
        return Timing(first)
    work()
    return Timing(first, time.process_time() - began - first, len(reply.data))


def measure_all(app: Flask, client: FlaskClient, folder: Path, size: int, word: str) -> dict:
    slug, people = f"words-{secrets.token_hex(4)}", max(round(size / ITEMS_FOR_EACH_PERSON), 10)
    design = {"kind": "subsets", "trials": min(TRIALS, size // 2)}
    definition = draft_definition(
        slug, make_items(size), "likert", design=design, participants=people
    )
    (source := folder / "study.toml").write_text(write_study_file(definition), encoding="utf-8")
    timings = {
        "study create": measure(partial(run_command, "study", "create", slug, "--from", source)),
        "study simulate": measure(partial(run_command, "study", "simulate", slug)),
    }
    with Session(app.extensions["engine"]) as session:
        study = study_named(session, slug)
        with writing(session):
            study.source = "survey"  # a demonstration has no pages for recruiting and payment
        requests = predictions_of(session, study).jobs.values()
        for request in requests:
            if request.job.slow:
                cancel_request(session, request)
    timings["the quick models' job"] = measure(partial(run_jobs, app, lambda job: not job.slow))
    work = list_pages(app, client, slug)
    work |= list_functions(slug, folder) | list_commands(slug, folder)
    for name in (name for name in work if word in name):
        timings[name] = measure(work[name])
    return timings


def report(small: dict, large: dict) -> None:
    print(f"{'':44}{'small':>7}{'tenfold':>9}{'growth':>8}{'again':>7}{'KB':>7}")
    timed = [name for name in large if small[name] and large[name]]
    for name in sorted(timed, key=lambda name: -large[name].first):
        before, (first, again, size) = small[name].first, large[name]
        page = f"{again:7.2f}{size / 1000:7.0f}" if size else ""
        print(f"{name:44}{before:7.2f}{first:9.2f}{first / before:8.1f}{page}")
    print("No answer for such a study:", ", ".join(name for name in large if name not in timed))
    begun = {name.split()[0] for name in large}
    print("Commands not timed:", ", ".join(name for name in COMMANDS if name not in begun))


if __name__ == "__main__":
    size, word = int(sys.argv[1]) if sys.argv[1:] else 2000, "".join(sys.argv[2:3])
    with tempfile.TemporaryDirectory() as name, contextlib.redirect_stderr(io.StringIO()):
        os.environ.update(WORDLIKENESS_DATA=name, DATABASE_URL="")
        app = create_app()
        client = Researcher(app).client
        rounds = [measure_all(app, client, Path(name), n, word) for n in (60, size // 10, size)]
    report(*rounds[1:])
