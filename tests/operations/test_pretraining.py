"""The server trains the English models beside its work, and pages share what is trained."""

import psutil
import pytest

import wordlikeness as wl
from tests.actors import run_jobs, upload
from tests.needs import needs_linux, on_sqlite
from tests.remote import wait_until
from tests.samples import CHART, ITEMS, LEXICON
from tests.server import Server
from wordlikeness.modelling import lexicons
from wordlikeness.models.base import StorableModel

pytestmark = on_sqlite


@needs_linux
def test_it_trains_at_the_lowest_priority_and_ends_with_the_server(settings, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLIKENESS_PRETRAIN", "")  # the default, which other tests turn off
    monkeypatch.setenv("WORDLIKENESS_CACHE", str(tmp_path / "cache"))
    with Server(settings) as server:
        wait_until((tmp_path / "cache" / "models").exists)
        children = psutil.Process(server.process.pid).children()
        (trainer,) = (child for child in children if "pretraining" in " ".join(child.cmdline()))
        assert trainer.nice() == 19
        server.process.terminate()
        wait_until(lambda: trainer.pid not in server.processes())
    assert "Traceback" not in server.log


def test_a_call_uses_what_a_page_has_trained(app, researcher, tmp_path, monkeypatch):
    monkeypatch.setenv("WORDLIKENESS_CACHE", str(tmp_path / "cache"))
    files = {"items": ITEMS, "lexicon": LEXICON, "features": CHART}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    lexicon = researcher.add_toy_lexicon()
    # Read afresh: a language that another test has used remembers its fits.
    monkeypatch.setattr(lexicons, "_read_stored", lexicons._read_stored.__wrapped__)
    researcher.get("/admin/calculator").press("Predict", words=upload(ITEMS), lexicon=lexicon)
    run_jobs(app)
    shown = researcher.csv(f"{researcher.url}.csv")

    monkeypatch.setattr(StorableModel, "fit", lambda *_: pytest.fail("It was trained again."))
    frame = wl.predict(**{name: tmp_path / name for name in files})
    assert frame.astype(str).to_dict("records") == shown
