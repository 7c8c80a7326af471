"""The browser's tests share a real server, whose database is emptied before each of them."""

from contextlib import ExitStack

import pytest
from sqlalchemy import delete, text
from sqlalchemy.orm import Session

from tests.server import Server
from wordlikeness import accounts
from wordlikeness.db.engine import connect, writing
from wordlikeness.db.tables import Base, Secret
from wordlikeness.settings import Settings


class SharedServer(Server):
    first_link = None

    def empty(self):
        """Back to how it was at its first start. It keeps the key that signs cookies."""
        engine = connect(self.settings)
        with Session(engine) as session:
            with writing(session):
                session.execute(text("PRAGMA defer_foreign_keys=ON"))
                for table in Base.metadata.tables.values():
                    if table is not Secret.__table__:
                        session.execute(delete(table))
            self.first_link = f"{self.url}/join/{accounts.first_account_link(session)}"
        engine.dispose()


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory):
    with SharedServer(Settings(tmp_path_factory.mktemp("browser") / "data")) as server:
        yield server


@pytest.fixture
def server(shared_server):
    shared_server.empty()
    return shared_server


@pytest.fixture
def settings(request, tmp_path):
    if "start_own_server" in request.fixturenames:
        return Settings(tmp_path / "data")
    return request.getfixturevalue("server").settings


@pytest.fixture
def start_own_server(settings):
    """For a test that must prepare its database or environment while no server runs."""
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Server(settings))
