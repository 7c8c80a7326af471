"""A command does the same in an ASCII locale, as under cron or in a bare container."""

import os
import subprocess
import sys
from pathlib import Path

from tests.needs import on_sqlite
from tests.server import environment_for
from wordlikeness.db.stored_studies import definition_of, study_named

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


@on_sqlite
def test_accented_files_options_and_messages_come_through(settings, session, tmp_path):
    file = tmp_path / "données.csv"
    file.write_text("who,słowo,évaluation\na,żyk,2\na,frop,3\n", encoding="utf-8")
    program = Path(sys.executable).with_name("wordlikeness")
    options = ["--participant", "who", "--item", "słowo", "--rating", "évaluation"]
    ran = subprocess.run(
        [program, "study", "import", "mine", file, *options],
        env=os.environ | environment_for(settings) | ASCII,
        capture_output=True,
        encoding="utf-8",
    )
    assert ran.returncode == 0 and "“słowo”" in ran.stderr, ran.stderr
    assert definition_of(study_named(session, "mine")).title == "données"
