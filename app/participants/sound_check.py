"""The sound check before an audio study: count some beeps. It needs no language."""

import hashlib
import io
import math
import struct
import wave

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.tables import Participant, now
from wordlikeness.design.definition import UNHEARD

ATTEMPTS = 2
CHOICES = range(1, 9)
_RATE = 16_000


def beep_count(participant: Participant) -> int:
    """Two to six, following from what the page never shows."""
    secret = f"{participant.link} {participant.resume_link} {participant.sound_attempts}"
    return 2 + hashlib.sha256(secret.encode()).digest()[0] % 5


def make_beeps(count: int) -> bytes:
    """A WAV file, of the same length whatever the count."""
    length = _RATE // 5
    beep = b"".join(
        struct.pack("<h", round(9000 * math.sin(math.pi * i / length) * math.sin(i * 0.26)))
        for i in range(length)
    )
    silence = bytes(len(beep))
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, _RATE, 0, "NONE", ""))
        # Silence first, because wireless headphones miss the start of a sound.
        sound.writeframes((silence * 2 + (beep + silence) * count).ljust(len(beep) * 14, b"\0"))
    return file.getvalue()


def record_sound_check(
    session: Session, participant: Participant, attempt: str, heard: str
) -> None:
    """Pass or fail one attempt. The form names it, so sending it twice uses up only one.

    Someone whose browser cannot play the beeps says `UNHEARD`, and is let go at once.
    """
    with writing(session):
        lock(session, participant)
        if attempt != str(participant.sound_attempts):
            return
        participant.sound_passed = heard == str(beep_count(participant))
        participant.sound_attempts += 1
        participant.active_at = now()
        out_of_tries = participant.sound_attempts >= ATTEMPTS or heard == UNHEARD
        if out_of_tries and not participant.sound_passed:
            participant.turned_away = "sound_failed"
