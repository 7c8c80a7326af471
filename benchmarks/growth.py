"""Every page, command and Python function, on a small input and a tenfold one, worst first:

    python -m benchmarks.growth [ITEMS] [WORD]

ITEMS is the size of the tenfold study, by default 2,000, and WORD keeps to the names that hold it.
Times are CPU seconds in one process, after a round that loads the libraries and the models. The
data are simulated, and the responses grow as the items do only from 2,000 on, since a small study's
lists are shorter. It fails if a GET route, a command or a function is neither timed nor `UNTIMED`.
"""

import contextlib
import io
import itertools
import logging
import os
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import click
from flask import Flask
from flask.testing import FlaskClient
from sqlalchemy.orm import Session
from werkzeug.routing import Rule
from werkzeug.routing.converters import AnyConverter
from werkzeug.serving import make_server

import wordlikeness as wl
from benchmarks.growth_studies import (
    Values,
    define_study,
    make_items,
    prepare_others,
    prepare_results,
)
from tests.actors import Researcher, run_jobs
from wordlikeness.admin.views.export.downloads import TABLES
from wordlikeness.application import create_app, create_dashboard
from wordlikeness.cli import main
from wordlikeness.db.stored_studies import study_named
from wordlikeness.design.study_file import write_study_file
from wordlikeness.modelling.predictions import predictions_of

Work = dict[str, Callable[[], object]]

MODEL = "bigram:unsyl"
AT_PROLIFIC, TOO_WIDE = "it waits on Prolific", "Word refuses so many columns"
UNTIMED = {
    "command serve": "`benchmarks.rush` times it",
    "page admin.prolific.draft": AT_PROLIFIC,
    "page admin.prolific.buy": AT_PROLIFIC,
    "page admin.recruiters.approve": AT_PROLIFIC,
    "page admin.recruiters.bonus": AT_PROLIFIC,
    "page admin.modelling.study.grammar violations docx": TOO_WIDE,
    "page admin.modelling.calculation.grammar <calculation_id> violations docx": TOO_WIDE,
}
# By endpoint: the values that a route leaves open, and what a page needs or may get in its query.
CHOICES = {
    "admin.export.table": {"name": list(TABLES)},
    "admin.regressions.image": {"name": [0, 1]},
    "admin.imports.responses": {"upload_id": [2]},
    "admin.uploaded_people.add": {"upload_id": [2]},
}
QUERIES = {
    "admin.comparison.model": [f"model={MODEL}"],
    "admin.figures.image": ["other=imported"],
    "admin.items.index": ["", "sort=-1&find=b"],
    "admin.items.shown_text": ["item={item}"],
    "admin.modelling.study.predictions": ["", "sort=-3&page=2"],
    "admin.modelling.study.word": ["item={item}"],
    "admin.modelling.calculation.word": ["item={item}"],
    "admin.pictures.view": ["name={item}"],
    "admin.pictures.view_replaced": ["name={item}"],
    "admin.scores.index": ["", "sort=1&page=2"],
}


class Timing(NamedTuple):
    first: float
    again: float = 0
    size: int = 0  # of a page, in bytes


def run_command(*arguments: object) -> None:
    with contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO())):
        main([str(each) for each in arguments], standalone_mode=False)


def name_commands(group: click.Group, name: str = "command") -> Iterator[str]:
    context = click.Context(group)
    for own in group.list_commands(context):
        command = group.get_command(context, own)
        if isinstance(command, click.Group):
            yield from name_commands(command, f"{name} {own}")
        else:
            yield f"{name} {own}"


def list_pages(app: Flask) -> Iterator[tuple[str, Rule, Values, str]]:
    """Each GET route's name, once for each of its formats and the like, and for each query."""
    for rule in create_dashboard(app).url_map.iter_rules():
        if "GET" not in (rule.methods or ()):
            continue
        converters = rule._converters.items()
        choices = {n: sorted(c.items) for n, c in converters if isinstance(c, AnyConverter)}
        choices |= CHOICES.get(rule.endpoint, {})
        for chosen in itertools.product(*choices.values()):
            for query in QUERIES.get(rule.endpoint, [""]):
                others = [f"<{name}>" for name in sorted(rule.arguments - {"slug", *choices})]
                name = " ".join(map(str, ["page", rule.endpoint, *others, *chosen, query]))
                yield name.strip(), rule, dict(zip(choices, chosen, strict=True)), query


def time_page(client: FlaskClient, addresses: list[str]) -> Timing | None:
    """At the first address that answers. A page is viewed twice, and a download once."""
    for address in addresses:
        began = time.process_time()
        reply = client.get(address)
        first = time.process_time() - began
        if reply.status_code >= 500:
            raise RuntimeError(f"{address} failed.")
        if reply.status_code < 400:
            if "attachment" in reply.headers.get("Content-Disposition", ""):
                return Timing(first)
            client.get(address)
            return Timing(first, time.process_time() - began - first, len(reply.data))
    return None


def time_work(work: Callable[[], object]) -> Timing:
    began = time.process_time()
    work()
    return Timing(time.process_time() - began)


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
        "create_app": wl.create_app,
        "study": lambda: wl.study(slug),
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
        "construct": lambda: wl.construct(template="CVCVC", count=len(items) // 40),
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


def list_commands(app: Flask, slug: str, folder: Path) -> Work:
    """`list_functions` has written the tables."""
    items, responses, backup = folder / "items.csv", folder / "responses.csv", folder / "backup"
    arguments = {
        "study lists": [slug],
        "study responses": [slug],
        "study scores": [slug],
        "study export": [slug, folder / "data.zip"],
        "study rehearse": [
            slug,
            "--fixed=attestedness",
            "--effect=1",
            "--runs=10",
            "--participants=10",
        ],
        "predict": [items, "--model", MODEL],
        "compare": [folder / "scored.csv", "--human", "score", "--model", MODEL],
        "stimuli audit": [items],
        "stimuli construct": ["--template", "CVCVC", "--count", len(wl.study(slug).items()) // 40],
        "regress": [responses, "--items", items, "--fixed", "attestedness"],
        "learn": ["--size", 2, "--longest", 2, "--lexicon", items],
        "transcribe": [folder / "spellings.csv"],
        "languages": [],
        "account invite": [],
        "account reset": ["first"],
        "backup": [backup],
    }
    work: Work = {
        name: partial(run_command, *name.split(), *more) for name, more in arguments.items()
    }
    work |= {"restore": partial(restore_elsewhere, folder), "check": partial(check_launch, app)}
    return {f"command {name}": function for name, function in work.items()}


def restore_elsewhere(folder: Path) -> None:
    with mock.patch.dict(os.environ, WORDLIKENESS_DATA=str(folder / "restored")):
        run_command("restore", next((folder / "backups").glob("*.sqlite")))


def check_launch(app: Flask) -> None:
    """Against a server in this process, whose time therefore counts too."""
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever).start()
    try:
        with contextlib.suppress(click.ClickException, SystemExit):  # loopback has no HTTPS
            run_command("check", f"http://127.0.0.1:{server.port}/s/heard")
    finally:
        server.shutdown()


def time_all(folder: Path, size: int, word: str) -> dict[str, Timing | None]:
    """None for a page that did not answer."""
    os.environ.update(WORDLIKENESS_DATA=str(folder), DATABASE_URL="")
    app, items, source = create_app(), make_items(size), folder / "study.toml"
    client, timings = Researcher(app).client, dict[str, Timing | None]()
    source.write_text(write_study_file(define_study(items)), encoding="utf-8")

    def time_study_command(name: str, *more: object) -> None:
        timings[f"command study {name}"] = time_work(partial(run_command, "study", name, *more))

    time_study_command("create", "rated", "--from", source)
    time_study_command("simulate", "rated")
    work = list_functions("rated", folder) | list_commands(app, "rated", folder)
    time_study_command(
        "import", "imported", folder / "responses.csv", "--items", folder / "items.csv"
    )
    with Session(app.extensions["engine"]) as session:
        predictions_of(session, study_named(session, "rated"))
        timings["job of all the models"] = time_work(partial(run_jobs, app))
        known = [prepare_results(app, session, items, folder), *prepare_others(app, session, items)]
    for name, rule, chosen, query in list_pages(app):
        if word in name and not name.startswith(tuple(UNTIMED)):
            fitting = [each | chosen for each in known if rule.arguments <= {*each, *chosen}]
            paths = [rule.build(values, append_unknown=False)[1] for values in fitting]
            ending = "?" + query.format(item=items[0].name)
            timings[name] = time_page(client, [path + ending for path in paths])
    return timings | {name: time_work(work[name]) for name in work if word in name}


def report(small: dict, large: dict) -> None:
    print(f"{'':68}{'small':>7}{'tenfold':>9}{'growth':>8}{'again':>7}{'KB':>7}")
    timed = [name for name in large if small[name] and large[name]]
    for name in sorted(timed, key=lambda name: -large[name].first):
        before, (first, again, size) = small[name].first, large[name]
        page = f"{again:7.2f}{size / 1000:7.0f}" if size else ""
        print(f"{name[:67]:68}{before:7.2f}{first:9.2f}{first / before:8.1f}{page}")
    for name, reason in UNTIMED.items():
        print(f"Not timed: {name}, since {reason}.")


def list_uncovered(timings: dict, word: str) -> list[str]:
    functions = [f"wl.{name}" for name in wl.__all__ if name.islower() and name[0] != "_"]
    names = dict.fromkeys([*timings, *name_commands(main), *functions])
    return [name for name in names if word in name and not (timings.get(name) or name in UNTIMED)]


if __name__ == "__main__":
    size, word = int(sys.argv[1]) if sys.argv[1:] else 2000, "".join(sys.argv[2:3])
    logging.basicConfig(level=logging.ERROR)  # a page's failure gets past the silencing below
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    rounds = []
    for count in (40, size // 10, size):
        with tempfile.TemporaryDirectory() as name, contextlib.redirect_stderr(io.StringIO()):
            rounds.append(time_all(Path(name), count, word))
    report(*rounds[1:])
    if uncovered := list_uncovered(rounds[-1], word):
        sys.exit("NOT COVERED:\n" + "\n".join(uncovered))
