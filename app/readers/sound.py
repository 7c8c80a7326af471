"""Reading a sound file, and writing it as 16-bit WAV.

Every browser plays that form. Unlike MP3 or AAC it adds no silence and loses nothing audible, and
it is written from the samples alone, so no tag survives.
"""

import io
import wave
from dataclasses import dataclass
from itertools import chain

import av
import numpy as np
from numpy.typing import NDArray

from wordlikeness.models.errors import UserError

MAX_FILE_BYTES = 20_000_000
MAX_SECONDS = 300
LOWEST_RATE, HIGHEST_RATE = 8_000, 48_000  # what every browser takes
FULL_SCALE = 2**15

# FFmpeg would otherwise follow a playlist to other files.
_CONTAINERS = {"format_whitelist": "wav,w64,aiff,caf,flac,mp3,mov,ogg,matroska"}
_TRUNCATED = "it is cut short, so its end is missing"
# A compressed file's stated length may include the encoder's padding.
_PADDING_SECONDS = 0.06
_WINDOW_SECONDS = 0.02
_PAUSE_DECIBELS = 30


class TooLong(UserError):
    """The file may be sound and whole, but is past the limit."""


@dataclass(frozen=True)
class Sound:
    samples: NDArray[np.float32]  # a row for each instant, a column for each channel; -1 to 1
    rate: int

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def peak(self) -> float:
        return float(np.abs(self.samples).max())

    @property
    def loudness(self) -> float | None:
        """RMS level in dB below full scale, pauses left out. None if the sound is silent.

        The broadcasters' LUFS is not defined for a word shorter than 0.4 seconds.
        """
        power = np.square(self.samples).mean(axis=1, dtype=float)
        starts = np.arange(0, len(power), round(self.rate * _WINDOW_SECONDS))
        lengths = np.diff(starts, append=len(power))
        windows = np.add.reduceat(power, starts) / lengths
        if not windows.any():
            return None
        sounding = windows >= windows.max() / 10 ** (_PAUSE_DECIBELS / 10)
        return float(10 * np.log10(np.average(windows[sounding], weights=lengths[sounding])))

    @property
    def highest_loudness(self) -> float | None:
        """The loudness that the sound can be given without clipping."""
        loudness = self.loudness
        return None if loudness is None else loudness - 20 * float(np.log10(self.peak))

    def with_loudness(self, decibels: float) -> "Sound":
        """The same sound at this loudness, or as near to it as it goes without clipping."""
        if (loudness := self.loudness) is None:
            return self
        gain = min(10 ** ((decibels - loudness) / 20), 1 / self.peak)
        return Sound(self.samples * np.float32(gain), self.rate)


def read_sound(content: bytes) -> Sound:
    """Decode a whole file, whatever its name says. The error completes “NAME: …”."""
    if not content:
        raise UserError("it is empty")
    if len(content) > MAX_FILE_BYTES:
        raise TooLong(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
    return decode_sound(content)


def decode_sound(content: bytes) -> Sound:
    """As `read_sound`, for a file of any size, such as one that `write_wav` made."""
    if _ends_early(content):
        raise UserError(_TRUNCATED)
    if content.startswith((b"ID3", b"\xff")) and content[-128:].startswith(b"TAG"):
        content = content[:-128]  # FFmpeg would count a short MP3's closing tag as more sound
    try:
        with av.open(
            io.BytesIO(content), "r", container_options=_CONTAINERS, metadata_errors="ignore"
        ) as container:
            if not container.streams.audio:
                raise UserError("it holds no sound")
            samples, rate = _decode_stream(container)
    except (av.FFmpegError, ValueError, OSError) as error:
        if isinstance(error, UserError):
            raise
        raise UserError("it is not a sound file, or it is damaged or cut short") from error
    if not np.isfinite(samples).all():
        raise UserError("it is damaged: some of its samples are not numbers")
    if (samples == samples[:, :1]).all():
        samples = samples[:, :1]  # half as much to download
    # Floating-point files can go past full scale, and would clip.
    return Sound(samples / max(np.abs(samples).max(), np.float32(1)), rate)


def write_wav(sound: Sound) -> bytes:
    whole = np.clip(np.rint(sound.samples * FULL_SCALE), -FULL_SCALE, FULL_SCALE - 1)
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((sound.samples.shape[1], 2, sound.rate, 0, "NONE", ""))
        wav.writeframes(whole.astype(np.int16).tobytes())
    return file.getvalue()


def _decode_stream(container: av.container.InputContainer) -> tuple[NDArray[np.float32], int]:
    stream = container.streams.audio[0]
    if stream.codec_context is None or not stream.rate:
        raise UserError("its kind of sound is not known here; save it as WAV")
    rate = min(max(stream.rate, LOWEST_RATE), HIGHEST_RATE)
    resampler = av.AudioResampler("fltp", "mono" if stream.channels == 1 else "stereo", rate)
    parts, length = [], 0
    for frame in chain(container.decode(stream), [None]):  # None empties the resampler
        for converted in resampler.resample(frame):
            parts.append(converted.to_ndarray())
            length += converted.samples
        if length > MAX_SECONDS * rate:
            raise TooLong(f"it is longer than {MAX_SECONDS // 60} minutes")
    if not length:
        raise UserError("it is empty")
    stated = _stated_seconds(container)
    if stated and length / rate < stated - _PADDING_SECONDS:
        raise UserError(_TRUNCATED)
    if stated and "m4a" in container.format.name:  # AAC fills up its last frame
        length = round(stated * rate)
    return np.concatenate(parts, axis=1).T[:length].astype(np.float32), rate


def _stated_seconds(container: av.container.InputContainer) -> float | None:
    """The least length that the file claims, or None where FFmpeg has only estimated one."""
    stream, kind = container.streams.audio[0], container.format.name
    # An MP3 states its length only in its encoder's header, which also gives a start after zero.
    if kind in ("wav", "ogg") or (kind == "mp3" and not stream.start_time):
        return None
    if not (stream.duration and stream.time_base):
        alone = len(container.streams) == 1
        return container.duration / av.time_base if container.duration and alone else None
    return float(stream.duration * stream.time_base)


def _ends_early(content: bytes) -> bool:
    """Whether a WAV or Ogg file stops before its stated end. FFmpeg takes such files as whole."""
    if content.startswith(b"OggS"):
        page = content[content.rindex(b"OggS\0") :] if b"OggS\0" in content else b""
        if len(page) < 27:
            return True
        is_last, segments = page[5] & 4, page[26]
        return not is_last or len(page) < 27 + segments + sum(page[27 : 27 + segments])
    if content.startswith(b"RIFF") and content[8:12] == b"WAVE":
        start = 12
        while start + 8 <= len(content):
            size = int.from_bytes(content[start + 4 : start + 8], "little")
            if content[start : start + 4] == b"data":
                # A program that writes to a pipe cannot know the size, and gives a huge one.
                return start + 8 + size > len(content) and size < 0x7FFF0000
            start += 8 + size + size % 2
    return False
