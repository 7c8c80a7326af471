import gc
import shutil

from av.filter import Graph

from tests.needs import ROOT
from wordlikeness.server.startup import prepare_database


def test_an_upgrade_leaves_no_decoder_for_a_forked_worker_to_free(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tests/data/releases/0.1.0/backup.sqlite", tmp_path / "wordlikeness.sqlite")
    monkeypatch.setenv("WORDLIKENESS_DATA", str(tmp_path))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    gc.disable()  # or a chance collection would hide what is left
    try:
        prepare_database()
        assert not [each for each in gc.get_objects() if type(each) is Graph]
    finally:
        gc.enable()
