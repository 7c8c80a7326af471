"""Draft a migration from the changes to the tables: python -m migrations.draft 0002 "What for"."""

import sys
import tempfile
from pathlib import Path

from alembic import command

from wordlikeness.db.migrate import alembic_config, open_database
from wordlikeness.settings import Settings

if __name__ == "__main__":
    number, message = sys.argv[1:]
    with (
        tempfile.TemporaryDirectory() as folder,
        open_database(Settings(Path(folder))).connect() as connection,
    ):
        command.revision(alembic_config(connection), message, autogenerate=True, rev_id=number)
