"""A recruitment rush: python -m benchmarks.rush [--people N] [--trials N] [--postgresql]

People arrive within 30 seconds and answer every 3 seconds, while the learner trains and a
researcher reloads the dashboard. The baseline is the wait of one person alone, in the same run.
The crowd is one event loop, to leave the processor to the server. It fetches no static files.
Linux only.
"""

import argparse
import asyncio
import os
import random
import re
import resource
import statistics
import tempfile
import threading
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from tests.actors import Researcher, open_study
from tests.postgres import Postgres
from tests.remote import RemotePerson
from tests.server import Server
from wordlikeness import create_app
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Job, Participant, Response
from wordlikeness.design.study_file import bundled_study, changed_definition
from wordlikeness.participants.entry import new_link
from wordlikeness.settings import Settings

PACE_SECONDS = 3
PAGES = ("progress", "participants", "scores", "comparison")


class Reply(NamedTuple):
    status: int = 0  # 0: the connection failed
    head: bytes = b""
    body: bytes = b""


class Browser:
    """One connection, and just enough HTTP for this server."""

    def __init__(self, port):
        self.port, self.reader, self.writer = port, None, None

    async def request(self, path, form=None):
        text = f"{'POST' if form else 'GET'} {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
        if form:
            text += "Content-Type: application/x-www-form-urlencoded\r\n"
            text += f"X-Requested-With: fetch\r\nContent-Length: {len(form)}\r\n"
        try:
            if not self.writer or self.reader.at_eof():
                self.close()
                self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)
            self.writer.write(f"{text}\r\n{form or ''}".encode())
            head = await self.reader.readuntil(b"\r\n\r\n")
            length = re.search(rb"Content-Length: (\d+)", head)
            body = await self.reader.readexactly(int(length[1])) if length else b""
        except (OSError, EOFError):
            self.close()
            return Reply()
        if b"Connection: close" in head:
            self.close()
        return Reply(int(head.split()[1]), head, body)

    def close(self):
        if self.writer:
            self.writer.close()
        self.writer = None


class Crowd:
    """People who take part in one study, with what they waited for and what went wrong."""

    def __init__(self, port, slug, trials, pace):
        self.port, self.slug, self.trials, self.pace = port, slug, trials, pace
        self.waits, self.errors, self.finished = [], [], []
        self.stop = threading.Event()

    async def ask(self, kind, expected, browser, path, form=None):
        """Like a participant, try again after an error, which is counted."""
        while True:
            began = time.monotonic()
            reply = await browser.request(path, form)
            self.waits.append((kind, time.monotonic() - began))
            if reply.status == expected:
                return reply
            self.errors.append((kind, reply.status))
            await asyncio.sleep(PACE_SECONDS)

    async def enter(self, browser):
        began, held_back = time.monotonic(), False
        while True:
            page = await self.ask("page", 200, browser, f"/s/{self.slug}")
            if not (refresh := re.search(rb"Refresh: (\d+)", page.head)):
                break
            held_back = True
            browser.close()
            await asyncio.sleep(int(refresh[1]))
        if held_back:
            self.waits.append(("a place", time.monotonic() - began))

    async def answer(self, browser, path):
        """Like the page, send in one request the answers given while the last was on its way."""
        began, sent = time.monotonic(), 0
        while sent < self.trials:
            await asyncio.sleep(began + (sent + 1) * self.pace - time.monotonic())
            given = min(max(int((time.monotonic() - began) / self.pace), sent + 1), self.trials)
            form = "&".join(f"trial-{n + 1}={random.randint(1, 6)}" for n in range(sent, given))
            await self.ask("answer", 204, browser, f"{path}/answers", form)
            sent = given

    async def take_part(self, delay):
        await asyncio.sleep(delay)
        browser, link = Browser(self.port), new_link()
        path = f"/p/{link}"
        try:
            await self.enter(browser)
            await self.ask("consent", 303, browser, f"/s/{self.slug}", f"consent=yes&link={link}")
            await self.ask("page", 200, browser, path)
            await self.ask("allocation", 303, browser, path, "_step=instructions")
            await self.ask("page", 200, browser, path)
            await self.answer(browser, path)
            last_page = await self.ask("page", 200, browser, path)
            self.finished.append(b'id="code"' in last_page.body)
        finally:
            browser.close()

    async def check_health(self):
        monitor = Browser(self.port)
        while True:
            await self.ask("/healthz", 200, monitor, "/healthz")
            monitor.close()
            await asyncio.sleep(1)

    def report(self):
        for kind in ("answer", "consent", "allocation", "page", "/healthz", "a place"):
            times = [1000 * seconds for name, seconds in self.waits if name == kind]
            if len(times) > 1:
                cuts = statistics.quantiles(times, n=100, method="inclusive")
                print(
                    f"{self.slug:<5} {kind:<10} n {len(times):>6}  median {cuts[49]:5.0f} ms  "
                    f"95th {cuts[94]:5.0f} ms  99th {cuts[98]:5.0f} ms  worst {max(times):5.0f} ms"
                )


def watch(crowd, cookie, engine, training):
    """Reload the dashboard, and have the learner start again whenever it has finished."""
    browser = RemotePerson(crowd.port)
    while not crowd.stop.wait(2):
        for page in PAGES:
            browser.connection.close()
            if (status := browser.request(f"/admin/studies/rush/{page}", None, cookie)) != 200:
                crowd.errors.append((page, status))
        with Session(engine) as session:
            running = session.scalar(select(func.count()).where(Job.state == "running"))
            training.append(bool(running))
            if not running:
                with writing(session):
                    session.execute(delete(Job).where(Job.state == "done"))


def measure_cpu(parent):
    """The seconds used so far by a process and its children, but not by the job worker."""
    ticks = 0
    with suppress(OSError):
        children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
        for pid in (parent, *children):
            if b"chores" not in Path(f"/proc/{pid}/cmdline").read_bytes():
                ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().split()[13:17]))
    return ticks / os.sysconf("SC_CLK_TCK")


async def run_rush(crowd, options, beside):
    delays = [random.uniform(0, options.arrival) for _ in range(options.people)]
    people = [asyncio.create_task(crowd.take_part(delay)) for delay in delays]
    monitor = asyncio.create_task(crowd.check_health())
    others = [asyncio.create_task(asyncio.to_thread(work)) for work in beside]
    done, left = await asyncio.wait(people, timeout=options.give_up)
    for task in (monitor, *left):
        task.cancel()
    crowd.stop.set()
    await asyncio.gather(*done, *others)


def report_stored(session, crowd, options):
    ours = Participant.study.has(slug=crowd.slug)
    lists = Counter(
        session.scalars(select(Participant.list_number).where(ours, Participant.counted))
    )
    stored = session.scalar(
        select(func.count()).select_from(Response).join(Participant).where(ours)
    )
    print(f"errors: {Counter(crowd.errors) or 0}; {sum(crowd.finished):,} got their code")
    print(f"counted on each list: {sorted(lists.values())}")
    print(f"stored {stored:,} of {options.people * options.trials:,} answers")


def main(options):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    paper = bundled_study("daland2011-likert")
    changes = {"layout": "trial", "participants": options.people, "background": (), "practice": ()}
    definition = changed_definition(paper, changes | {"items": paper.items[: options.trials]})
    with ExitStack() as stack:
        folder, url, parents = stack.enter_context(tempfile.TemporaryDirectory()), "", {}
        if options.postgresql:
            database = Postgres(durable=True)
            stack.callback(database.remove)
            url = database.new_database()
            parents["PostgreSQL"] = (database.folder / "data/postmaster.pid").read_text().split()[0]
        settings = Settings(Path(folder, "data"), url)
        app = create_app(settings)
        engine = app.extensions["engine"]
        cookie = {
            "Cookie": f"wordlikeness={Researcher(app).client.get_cookie('wordlikeness').value}"
        }
        session = stack.enter_context(Session(engine))
        for slug in ("alone", "rush"):
            open_study(session, definition, slug)
        session.close()
        server = stack.enter_context(Server(settings))
        parents["the web server"] = server.process.pid
        alone = Crowd(server.port, "alone", options.trials, 0.05)
        asyncio.run(alone.take_part(0))
        crowd, training = Crowd(server.port, "rush", options.trials, PACE_SECONDS), []
        beside = [] if options.no_dashboard else [lambda: watch(crowd, cookie, engine, training)]
        before = {name: measure_cpu(pid) for name, pid in parents.items()}
        began, own_cpu = time.monotonic(), time.process_time()
        asyncio.run(run_rush(crowd, options, beside))
        print(f"the rush took {time.monotonic() - began:.0f} s")
        used = {name: measure_cpu(pid) - before[name] for name, pid in parents.items()}
        used["the crowd"] = time.process_time() - own_cpu
        alone.report()
        crowd.report()
        report_stored(session, crowd, options)
    for name, seconds in used.items():
        print(f"CPU of {name}: {seconds:.1f} s, {1000 * seconds / options.people:.1f} ms a person")
    print(f"a model was training at {sum(training)} of {len(training)} looks at the dashboard")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--people", type=int, default=500)
    parser.add_argument("--trials", type=int, default=96)
    parser.add_argument("--arrival", type=float, default=30, help="seconds in which all arrive")
    parser.add_argument("--give-up", type=float, default=3600, help="after so many seconds")
    parser.add_argument("--postgresql", action="store_true")
    parser.add_argument("--no-dashboard", action="store_true", help="participants' cost alone")
    main(parser.parse_args())
