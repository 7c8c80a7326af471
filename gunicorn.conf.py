"""Makes `gunicorn wsgi:app` do what `wordlikeness serve` does, jobs included."""

import os
import shutil
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

if find_spec("wordlikeness") is None:
    # A clone that has only its requirements installed: put the package together as a wheel has it.
    checkout = Path(__file__).resolve().parent
    package = checkout / "build" / "served" / "wordlikeness"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(checkout / "app", package)
    for folder in ("models", "migrations", "templates", "static", "docs"):
        shutil.copytree(checkout / folder, package / folder)
    sys.path.insert(0, str(package.parent))
    os.environ["PYTHONPATH"] = os.pathsep.join(sys.path)  # for the job worker

globals().update(import_module("wordlikeness.server.on_gunicorn").GUNICORN_SETTINGS)
