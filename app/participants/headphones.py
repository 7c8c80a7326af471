"""The headphone check of Woods et al. (2017).

Of three tones, one is softer and one is in antiphase between the ears. From loudspeakers that one
partly cancels itself, and so seems the softest.
"""

import io
import math
import struct
import wave
from functools import cache
from itertools import permutations

ROUNDS, ROUNDS_TO_PASS = 6, 5
# Each tone's gain at the left and at the right ear.
PLAIN, SOFT, ANTIPHASE = (1.0, 1.0), (0.5, 0.5), (1.0, -1.0)
ORDERS = list(permutations((PLAIN, SOFT, ANTIPHASE)))
_RATE, _HERTZ, _PEAK, _RAMP_SECONDS = 8000, 200, 12_000, 0.1


def find_softest_place(order: int) -> int:
    return ORDERS[order].index(SOFT) + 1


@cache
def make_tones(order: int) -> bytes:
    """A stereo WAV file: three tones of a second, each after half a second of silence."""
    silence = bytes(4 * _RATE // 2)
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((2, 2, _RATE, 0, "NONE", ""))
        sound.writeframes(b"".join(silence + _make_tone(*gains) for gains in ORDERS[order]))
    return file.getvalue()


def _make_tone(left: float, right: float) -> bytes:
    frames = []
    for time in (sample / _RATE for sample in range(_RATE)):
        ramp = math.sin(math.pi / 2 * min(time, 1 - time, _RAMP_SECONDS) / _RAMP_SECONDS) ** 2
        level = _PEAK * ramp * math.sin(2 * math.pi * _HERTZ * time)
        frames.append(struct.pack("<hh", round(level * left), round(level * right)))
    return b"".join(frames)
