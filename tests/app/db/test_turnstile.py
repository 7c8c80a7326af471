"""A process that writes to SQLite without a pause does not keep another out."""

import os
import subprocess
import sys

import pytest
from sqlalchemy import select

from tests.needs import needs_linux, on_sqlite
from tests.remote import wait_until
from tests.server import environment_for
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Secret

fcntl = pytest.importorskip("fcntl")

WRITE_ONCE = """
from sqlalchemy.orm import Session
from wordlikeness.db.engine import connect, writing
from wordlikeness.db.tables import Secret
from wordlikeness.settings import Settings
with Session(connect(Settings.from_environment())) as session, writing(session):
    session.add(Secret(name="other", value="written"))
"""


def is_awaited(folder):
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


@on_sqlite
@needs_linux
def test_the_process_that_waits_writes_next(session, settings):
    environment = os.environ | environment_for(settings)
    with writing(session):
        other = subprocess.Popen([sys.executable, "-c", WRITE_ONCE], env=environment)
        wait_until(lambda: is_awaited(settings.data_folder))
    with writing(session):
        seen = session.scalar(select(Secret.value).filter_by(name="other"))
    assert (seen, other.wait()) == ("written", 0)
