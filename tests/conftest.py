import gc
import os
import shutil
import sys
import tempfile

import hypothesis
import pytest

from tests.needs import ROOT, needs_r

# Tests run side by side, so each keeps to one core.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# No test may reach a real service. These are no addresses, so nothing is sent until a test has put
# a stand-in's in their place. Servers that tests start inherit them.
os.environ.update(WORDLIKENESS_PROLIFIC_API="none", WORDLIKENESS_SONA_SITES="none")

# Ready languages' lexicons are built and models are trained once for all tests, and not in the
# developer's own cache. A server trains only what a test asks of it.
os.environ.update(WORDLIKENESS_CACHE=str(ROOT / "build" / "cache"), WORDLIKENESS_PRETRAIN="0")

# Databases wait for the disk at each commit, so temporary files go to memory if there is room
# and programs may run from there.
MEMORY = "/dev/shm"
if (
    sys.platform == "linux"
    and os.access(MEMORY, os.W_OK)
    and shutil.disk_usage(MEMORY).free > 4e9
    and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC
):
    tempfile.tempdir = os.environ.setdefault("TMPDIR", MEMORY)

# With the usual threshold, a fifth of the time goes on searching the libraries for garbage.
gc.set_threshold(100_000)

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=hypothesis.HealthCheck,
)
hypothesis.settings.load_profile("seeded")

pytest_plugins = ["tests.fixtures"]

# Their tests of the web app draw the dashboard and its figures.
WITH_SLOW_PAGES = ("admin", "export", "recruiting", "results")

# Long files and those that wait go first, so that no worker is left with one at the end.
FIRST = ("models/test_defaults", "browser", "operations", "test_docs", "models", "app/participants")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """`make check` leaves out what needs a browser, a server or R, and the costliest pages."""
    for item in items:
        folder = item.path.parent.name
        if (
            {"chromium", "server", "postgres"} & set(item.fixturenames)
            or "postgresql" in item.name
            or folder == "operations"
            or (folder in WITH_SLOW_PAGES and "settings" in item.fixturenames)
            or needs_r.mark in item.iter_markers()
        ):
            item.add_marker("slow")
    items.sort(key=find_turn)


def find_turn(item):
    turns = (turn for turn, path in enumerate(FIRST) if item.nodeid.startswith(f"tests/{path}"))
    return next(turns, len(FIRST))
