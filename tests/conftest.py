import gc
import os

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


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skip fails in CI: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever needs the web app, a browser, a server or R is slow, so not in `make check`."""
    for item in items:
        if (
            {"chromium", "server", "postgres", "app"} & set(item.fixturenames)
            or "postgresql" in item.name
            or item.path.parent.name == "operations"
            or needs_r.mark in item.iter_markers()
        ):
            item.add_marker("slow")
