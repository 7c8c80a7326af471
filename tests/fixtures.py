"""A fresh database for each test, on SQLite and on PostgreSQL; a real server; a real browser."""

import shutil
from functools import partial

import pytest
from cachetools import cached
from click.testing import CliRunner
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from sqlalchemy import create_engine
from sqlalchemy.orm import Session
from werkzeug.routing import Rule
from werkzeug.security import generate_password_hash

from tests.postgres import Postgres, postgres_programs
from tests.server import Server, environment_for
from wordlikeness import create_app
from wordlikeness.cli import main
from wordlikeness.db.migrate import open_database
from wordlikeness.settings import Settings


class CompiledSql(dict):
    """SQLAlchemy's cache of statements, for many engines: a key's dialect counts by its name."""

    def get(self, key):
        return super().get((key[0].name, *key[1:]))

    def __setitem__(self, key, statement):
        super().__setitem__((key[0].name, *key[1:]), statement)


@pytest.fixture(scope="session", autouse=True)
def quick_start(tmp_path_factory):
    """Each test has its own app, but templates, URLs and SQL compile once, and hashes are cheap."""
    compiled = FileSystemBytecodeCache(tmp_path_factory.mktemp("templates"))
    cheap_hash = partial(generate_password_hash, method="pbkdf2:sha256:1")
    compile_url = cached({}, key=lambda rule, unknown: (rule.rule, str(rule.defaults), unknown))
    share_sql = partial(create_engine, execution_options={"compiled_cache": CompiledSql()})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("wordlikeness.db.engine.create_engine", share_sql)
        patch.setattr(Rule, "_compile_builder", compile_url(Rule._compile_builder))
        patch.setattr(Flask, "jinja_options", {"bytecode_cache": compiled})
        patch.setattr("wordlikeness.accounts.generate_password_hash", cheap_hash)
        yield


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    open_database(Settings(folder)).dispose()
    return folder / "wordlikeness.sqlite"


@pytest.fixture(scope="session")
def postgres():
    if not postgres_programs():
        pytest.skip("PostgreSQL is not installed")
    server = Postgres()
    yield server
    server.remove()


@pytest.fixture(scope="session")
def migrated_postgres(postgres, tmp_path_factory):
    url = postgres.new_database()
    open_database(Settings(tmp_path_factory.mktemp("migrated"), url)).dispose()
    return url


@pytest.fixture(params=["sqlite", "postgresql"])
def settings(request, tmp_path):
    """The database is empty, but for a test that has the `app`, which would only migrate it."""
    if request.param == "sqlite":
        yield Settings(tmp_path / "data")
        return
    postgres = request.getfixturevalue("postgres")
    schema = request.getfixturevalue("migrated_postgres") if "app" in request.fixturenames else ""
    url = postgres.new_database(copy_of=schema)
    yield Settings(tmp_path / "data", url)
    postgres.drop_database(url)


@pytest.fixture
def app(settings, migrated_sqlite):
    if not settings.database_url and not settings.data_folder.exists():
        settings.data_folder.mkdir(mode=0o700)
        shutil.copy(migrated_sqlite, settings.data_folder)
    app = create_app(settings)
    app.testing = True
    yield app
    app.extensions["engine"].dispose()


@pytest.fixture
def session(app):
    """Call `session.rollback()` to see what a request has changed since the last read."""
    with Session(app.extensions["engine"]) as session:
        yield session


@pytest.fixture
def researcher(app):
    from tests.actors import Researcher

    return Researcher(app)


@pytest.fixture
def command(settings):
    """Runs `wordlikeness` on the test's database."""

    def run(*arguments):
        return CliRunner().invoke(
            main, list(map(str, arguments)), env=environment_for(settings), catch_exceptions=False
        )

    return run


@pytest.fixture
def server(settings):
    with Server(settings) as server:
        yield server


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    # The shell is the same engine without the window, and takes under half of the processor time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser")
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture
def new_page(chromium):
    """Opens a page in a browser profile of its own. A script error or a blocked resource fails."""
    contexts, faults = [], []

    def note(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    def open_page(**options):
        context = chromium.new_context(**options)
        context.set_default_timeout(60_000)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", note)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
