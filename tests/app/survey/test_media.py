"""Pictures, several recordings in a trial, and the headphone check."""

import io

import numpy as np
import pytest
from PIL import Image
from scipy.io import wavfile

from tests.actors import Person, open_study, small_definition, upload
from tests.needs import on_sqlite
from tests.pictures import open_with_media, picture
from tests.sounds import tone, wav
from wordlikeness.db.stored_studies import trials_of
from wordlikeness.models.errors import UserError
from wordlikeness.participants.sound_check import draw_beep_count
from wordlikeness.readers.picture import read_picture
from wordlikeness.studies.hearing import heard_answers
from wordlikeness.studies.manage import copy_study
from wordlikeness.studies.pictures import pictures_of
from wordlikeness.studies.recording_edits import decode_files, store_recordings
from wordlikeness.studies.recordings import recordings_of

ABX = {
    "task": "choice",
    "items": [{"name": f"x{n}", "attributes": {"a": f"a{n}", "b": f"b{n}"}} for n in (1, 2)],
    "choice": {"options": {"a": "{a}", "b": "{b}"}, "play": True, "shuffle": True},
    "recordings": ["{item}"],
    "audio": {"plays": 1, "autoplay": True},
}


def test_a_picture_is_turned_upright_made_small_and_stripped():
    tags = Image.Exif()
    tags[0x0112], tags[0x013B] = 6, "a secret name"  # turned a quarter, and the artist
    photo = picture(size=(4000, 2000), kind="JPEG", exif=tags, comment="a secret place")
    clean = read_picture(photo)
    assert photo.count(b"secret") == 2 and b"secret" not in clean.content
    assert Image.open(io.BytesIO(clean.content)).size == clean[1:] == (640, 1280)


@pytest.mark.parametrize(
    ("file", "pixel"),
    [
        (picture(32768, mode="I;16"), (128, 128, 128, 255)),
        (picture((0, 255, 255, 0), mode="CMYK", kind="JPEG"), (255, 0, 0, 255)),
        (picture((0, 0, 0, 0), mode="RGBA"), (0, 0, 0, 0)),
    ],
    ids=["16 bits", "for print", "transparent"],
)
def test_a_picture_keeps_its_colour(file, pixel):
    served = Image.open(io.BytesIO(read_picture(file).content)).convert("RGBA")
    assert served.getpixel((5, 5)) == pytest.approx(pixel, abs=3)


@pytest.mark.parametrize("content", [b"", b"<svg/>", picture()[:80]], ids=["empty", "svg", "cut"])
def test_what_is_no_picture_is_refused(content):
    with pytest.raises(UserError, match="cut short, or is no PNG"):
        read_picture(content)


def test_pictures_are_required_served_by_place_and_copied(app, session):
    with pytest.raises(UserError, match=r"all its pictures\. Missing: 4"):
        open_study(session, slug="bare", picture="{item}.jpg")
    consent = "![A <map>](plom.png) ![far](https://example.org/a.png)"
    definition = small_definition(picture="{item}.jpg", layout="trial", texts={"consent": consent})
    study = open_with_media(session, definition)
    person = Person(app)
    (shown,) = person.page.select("img")
    assert shown["alt"] == "A <map>" and person.client.get(shown["src"]).mimetype == "image/webp"
    assert person.client.get("/s/words/file/blick.png").status_code == 404
    address = person.start().page.img["src"]
    assert address.endswith("/picture/1") and person.client.get(address).mimetype == "image/webp"
    assert [person.send(n, "unheard", **{f"skipped-{n}": "yes"}) for n in (1, 2, 3)] == [204] * 3
    assert person.finish().row(session).broken_rule == "could not play 3 of 4 trials"
    assert len(pictures_of(session, copy_study(session, study, study.owner))) == 4


@on_sqlite
def test_the_pictures_page_stores_all_or_none(app, session, researcher):
    study = open_with_media(session, small_definition(picture="{item}"))

    def save(**files):
        chosen = [upload(content, f"{name}.png") for name, content in files.items()]
        return researcher.get("/admin/studies/words/pictures").press("Save", files=chosen).text

    assert "bad.png: it is cut short" in save(new=picture(), bad=b"x")
    assert "Saved." in save(blick=picture(size=(30, 20)))
    session.rollback()
    stored = pictures_of(session, study)
    assert "new" not in stored and stored["blick"].width == 30 and study.version == 1


def test_abx_plays_the_options_as_shown_and_then_the_item(app, session):
    study = open_with_media(session, small_definition(layout="trial", **ABX))
    person = Person(app).consent()
    person.press("Continue", beeps=draw_beep_count(person.row(session))).press("Start")
    assert "x1" not in person.page.main.decode() and '"a1"' not in person.page.main.decode()
    first = trials_of(session, study, person.row(session).list_number)[0]
    names = {each.content: each.name for each in recordings_of(session, study).values()}
    heard = [names[person.client.get(f"{person.link}/recording/1/{n}").data] for n in range(3)]
    order = [button["value"] for button in person.page.select(".answers button")]
    assert heard == [f"{name}{first.first[1]}.wav" for name in (*order, "x")]
    assert person.send(1, "a", **{"plays-1": "1", "recordings-1": "1 1 1"}) == 204
    store_recordings(session, study, decode_files([(heard[1], wav(tone(0.3)))]))
    assert person.send(2, "a", **{"plays-2": "1"}) == 204
    assert [answer.version_numbers for answer in heard_answers(session, study)] == ["1 1 1"] * 2


@on_sqlite
def test_headphones_pass_and_a_loudspeaker_fails(app, session):
    open_with_media(session, small_definition(audio=True, headphone_check=True))

    def listen(person, loudness):
        softest = {}
        for box in person.page.select("[data-sound]"):
            _, samples = wavfile.read(io.BytesIO(person.client.get(box["data-sound"]).data))
            levels = [loudness(part.astype(float)) for part in np.split(samples, 3)]
            softest[box.input["name"]] = 1 + int(np.argmin(levels))
        assert len(softest) == 6
        return person.press("Continue", **softest)

    assert "Instructions" in listen(Person(app).consent(), lambda ears: ears.std()).text
    in_a_room = Person(app).consent()
    assert "wearing headphones" in listen(in_a_room, lambda ears: ears.sum(axis=1).std()).text
    assert "needs working sound" in listen(in_a_room, lambda ears: ears.sum(axis=1).std()).text
