"""Picture files, and studies that have them and recordings."""

import io

from PIL import Image

from tests.sounds import tone, wav
from wordlikeness import accounts
from wordlikeness.design.media import list_played
from wordlikeness.studies.manage import create_study, set_state
from wordlikeness.studies.picture_edits import store_pictures
from wordlikeness.studies.recording_edits import decode_files, store_recordings


def picture(colour="teal", size=(300, 200), kind="PNG", mode="RGB", **options):
    file = io.BytesIO()
    Image.new(mode, size, colour).save(file, kind, **options)
    return file.getvalue()


def open_with_media(session, definition, slug="words", seconds=0.2):
    """Each item has a picture of its name, and whatever is played has a recording."""
    study = create_study(session, slug, definition, accounts.first_researcher(session))
    store_pictures(session, study, [(f"{item.name}.png", picture()) for item in definition.items])
    if definition.audio:
        played = enumerate(list_played(definition))
        files = [(f"{name}.wav", wav(tone(seconds, hertz=300 + 20 * n))) for n, name in played]
        store_recordings(session, study, decode_files(files))
    set_state(session, study, "open")
    return study
