"""--language and --orthography, and the same from Python."""

import pytest

import wordlikeness as wl
from tests.actors import rows_of
from tests.needs import SHARED_DATA, needs_languages, needs_shared, on_sqlite


@on_sqlite
def test_each_language_is_listed_with_its_sources_and_licences(command):
    rows = rows_of(command("languages").stdout)
    assert len(rows) >= 25 and all(all(row.values()) for row in rows)
    assert {row["code"]: row["spelling_licence"] for row in rows}["de"] == "GPL-3.0-or-later"


@needs_languages
@on_sqlite
def test_a_spelling_is_scored_as_its_transcription_is(command, tmp_path):
    spelled, checked = tmp_path / "spelled.csv", tmp_path / "checked.csv"
    spelled.write_text("word\nçıpak\nİçem\n")
    options = ["--language", "tr", "--model", "bigram:syl"]
    printed = command("predict", spelled, *options)
    assert "İçem is read as i tʃ e m" in printed.stderr and "automatically" in printed.stderr
    checked.write_text(command("transcribe", spelled, "--language", "tr").stdout)
    assert rows_of(checked.read_text())[0]["transcription"] == "tʃ ɯ p a k"
    assert command("predict", checked, *options).stdout == printed.stdout
    frame = wl.predict(["çıpak", "İçem"], "bigram:syl", language="tr")
    assert frame["bigram:syl"].tolist() == [float(r["bigram:syl"]) for r in rows_of(printed.stdout)]


@needs_languages
def test_an_onset_and_a_tail_are_read_as_one_spelling():
    made = wl.construct(["c", "bl"], ["epuna", "aturo"], language="es")
    assert "s e p ˈu n a" in wl.transcribe(made, language="es")["transcription"].tolist()
    assert wl.audit(["cepuna"], language="es")["item"].tolist() == ["cepuna"]


def test_an_orthography_from_python():
    files = {"lexicon": ["chapa", "pacha"], "orthography": {"ch": "tʃ", "a": "a", "p": "p"}}
    assert wl.transcribe(["Chacha"], **files)["transcription"].tolist() == ["tʃ a tʃ a"]
    with pytest.raises(wl.UserError, match=r"“k” \(in kapa\)"):
        wl.predict(["kapa"], **files)


@needs_shared
@needs_languages
@on_sqlite
def test_turkish_ratings_are_predicted_from_spelling_alone(command):
    options = ["--human", "score", "--language", "tr", "--model", "featural-trigram"]
    rows = rows_of(command("compare", SHARED_DATA / "turkish" / "spelled.csv", *options).stdout)
    assert min(float(row["r"]) for row in rows) >= 0.70
