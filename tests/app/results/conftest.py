import io
import zipfile

import pytest

import wordlikeness as wl
from tests.needs import ROOT

STUDIES = ROOT / "tests/data/studies"


def download(researcher, form):
    """With a lexicon that lacks the items' segments, so that nothing trains."""
    base = "/admin/studies/trial"
    if not hasattr(researcher, "lexicon"):
        researcher.lexicon = researcher.add_toy_lexicon()
        researcher.get(f"{base}/lexicon").press("Save", lexicon=researcher.lexicon)
    assert researcher.get(f"{base}/export/data.{form}").status == 200, researcher.text
    return io.BytesIO(researcher.response.data)


def files_of(researcher):
    archive = zipfile.ZipFile(download(researcher, "zip"))
    return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.fixture
def demonstrate(command, settings, tmp_path):
    def make(name, people=24):
        lines = (STUDIES / f"{name}.toml").read_text().splitlines()
        lines = [f"participants = {people}" if x.startswith("participants") else x for x in lines]
        (tmp_path / "study.toml").write_text("\n".join(lines))
        command("study", "create", "trial", "--from", tmp_path / "study.toml")
        command("study", "simulate", "trial")
        return wl.study("trial", data=settings.data_folder)

    return make
