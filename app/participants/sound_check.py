"""The sound check before an audio study: count some beeps, or pass the headphone check."""

import hashlib
import io
import math
import struct
import wave
from collections.abc import Sequence
from functools import cache

from sqlalchemy.orm import Session

from wordlikeness.db.engine import lock, writing
from wordlikeness.db.stored_studies import definition_of
from wordlikeness.db.tables import Participant, now
from wordlikeness.design.definition import UNHEARD
from wordlikeness.participants import headphones

ATTEMPTS = 2
CHOICES = range(1, 9)
_RATE = 16_000


def draw_beep_count(participant: Participant) -> int:
    """Two to six."""
    return 2 + _draw(participant)[0] % 5


def draw_tone_orders(participant: Participant) -> list[int]:
    """For each round of the headphone check, one of `headphones.ORDERS`."""
    return [byte % len(headphones.ORDERS) for byte in _draw(participant)[: headphones.ROUNDS]]


def _draw(participant: Participant) -> bytes:
    """Follows from what the page never shows."""
    secret = f"{participant.link} {participant.resume_link} {participant.sound_attempts}"
    return hashlib.sha256(secret.encode()).digest()


def _passes(participant: Participant, heard: Sequence[str]) -> bool:
    if not definition_of(participant.study).headphone_check:
        return heard[0] == str(draw_beep_count(participant))
    softest = (str(headphones.find_softest_place(order)) for order in draw_tone_orders(participant))
    right = sum(given == place for given, place in zip(heard, softest, strict=False))
    return right >= headphones.ROUNDS_TO_PASS


@cache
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
    session: Session, participant: Participant, attempt: str, heard: Sequence[str]
) -> None:
    """Pass or fail one attempt. The form names it, so sending it twice uses up only one.

    Someone whose browser cannot play the beeps says `UNHEARD`, and is let go at once.
    """
    with writing(session):
        lock(session, participant)
        if attempt != str(participant.sound_attempts):
            return
        participant.sound_passed = _passes(participant, heard)
        participant.sound_attempts += 1
        participant.active_at = now()
        out_of_tries = participant.sound_attempts >= ATTEMPTS or UNHEARD in heard
        if out_of_tries and not participant.sound_passed:
            participant.turned_away = "sound_failed"
