import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.sounds import encoded, samples_in, tone, wav
from wordlikeness.models.errors import UserError
from wordlikeness.readers.sound import read_sound, write_wav

FORMATS = [
    ("wav", "pcm_s24le"),
    ("wav", "pcm_f64le"),
    ("wav", "adpcm_ms"),
    ("wav", "adpcm_ima_wav"),
    ("wav", "pcm_mulaw"),
    ("aiff", "pcm_s16be"),
    ("flac", "flac"),
    ("mp3", "libmp3lame"),
    ("ipod", "aac"),
    ("ipod", "alac"),
    ("ogg", "libopus"),
    ("webm", "libopus"),
]
RATE = 48_000
WORD = np.concatenate([np.zeros(RATE // 10), tone(1.4, rate=RATE)])


@pytest.mark.parametrize(("container", "codec"), FORMATS)
def test_any_format_becomes_plain_wav_with_no_delay_and_no_tag(container, codec):
    original = encoded(WORD, container, codec, RATE)
    served = write_wav(read_sound(original))
    samples = samples_in(served)
    assert b"secret" in original and len(served) == 44 + 2 * len(samples)
    assert len(WORD) <= len(samples) < len(WORD) + 0.05 * RATE
    assert np.argmax(np.abs(samples) > 0.2) == pytest.approx(np.argmax(WORD > 0.2), abs=RATE / 1000)
    assert np.corrcoef(samples[: len(WORD)], WORD)[0, 1] > 0.99


@pytest.mark.parametrize(("container", "codec"), FORMATS)
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_truncated_file_is_refused(container, codec, share):
    whole = encoded(WORD, container, codec, RATE)
    with pytest.raises(UserError):
        read_sound(whole[: round(len(whole) * share)])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (wav(np.zeros(0)), "empty"),
        (b"item,rating\n", "not a sound file"),
        (b"RIFF" + bytes(100), "not a sound file"),
        (b"ffconcat version 1.0\nfile other.wav\n", "not a sound file"),
        (wav(np.array([0.1, np.nan] * 500)), "not numbers"),
        (wav(np.zeros(8000 * 301, "uint8"), 8000), "longer than 5 minutes"),
    ],
    ids=range(7),
)
def test_what_is_no_sound_is_refused_with_its_cause(content, cause):
    with pytest.raises(UserError, match=cause):
        read_sound(content)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.integers(-(2**15), 2**15 - 1), min_size=1, max_size=3000))
def test_plain_wav_keeps_every_byte(values):
    original = wav(np.array(values, "int16"))
    assert write_wav(read_sound(original)) == original


def test_odd_but_whole_files_are_taken():
    piped = bytearray(wav((tone() * 2**15).astype("int16")))
    piped[4:8] = piped[40:44] = b"\xff" * 4
    assert read_sound(bytes(piped)).seconds == 0.5
    assert read_sound(encoded(WORD, "mp3", "libmp3lame", RATE, write_xing="0")).seconds >= 1.5
    tagged = encoded(tone(rate=8000), "mp3", "libmp3lame", 8000) + b"TAG" + bytes(125)
    assert read_sound(tagged).seconds == 0.5
    assert read_sound(encoded(tone(), "ipod", "aac")).seconds == 0.5
    too_loud = read_sound(wav(tone(amplitude=30_000)))
    assert samples_in(write_wav(too_loud)) == pytest.approx(tone(amplitude=1), abs=1e-4)
    fast = read_sound(wav(tone(rate=192_000), 192_000))
    assert (fast.rate, fast.seconds) == (48_000, 0.5)
    assert read_sound(wav(np.column_stack([tone(), -tone()]))).samples.shape == (8000, 2)


def test_loudness_is_that_of_the_sound_without_its_pauses():
    padded = read_sound(wav(np.concatenate([np.zeros(16_000), tone(amplitude=0.1)])))
    assert padded.loudness == pytest.approx(-23.01, abs=0.01)  # 20 log(0.1 / √2)
    assert padded.with_loudness(-9.03).peak == pytest.approx(0.5, abs=0.001)
    assert padded.with_loudness(0).peak == pytest.approx(1)
    assert read_sound(wav(np.zeros(100))).loudness is None
