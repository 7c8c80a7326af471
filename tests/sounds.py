"""Sound files as different programs write them."""

import io

import av
import numpy as np
from scipy.io import wavfile


def tone(seconds=0.5, amplitude=0.5, rate=16_000, hertz=500):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate)


def wav(samples=None, rate=16_000):
    """As SciPy writes it: 64-bit floating point, unless the samples are of another type."""
    file = io.BytesIO()
    wavfile.write(file, rate, tone() if samples is None else samples)
    return file.getvalue()


def encoded(samples, container, codec, rate=16_000, **options):
    """Tagged with the title “secret”."""
    file = io.BytesIO()
    with av.open(file, "w", format=container, options=options) as output:
        output.metadata["title"] = "secret"
        stream = output.add_stream(codec, rate=rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype("float32"), "fltp", "mono")
        frame.sample_rate, frame.pts = rate, 0
        output.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


def samples_in(content):
    """Read by SciPy, from -1 to 1."""
    _, samples = wavfile.read(io.BytesIO(content))
    assert samples.dtype == np.int16
    return samples / 2**15
