"""A figure for a page. One of thousands of points is megabytes as SVG, so it is shown as pixels."""

import base64
import hashlib
import io
import threading

import vl_convert
from cachetools import LRUCache, cached
from PIL import Image

from wordlikeness.analysis.plots.charts import Figure, render

LARGEST_DRAWING = 300_000  # bytes; the paper's Figure 3 takes 200,000
MOST_BYTES = 100_000
SCALES = (2, 1.5, 1)  # the sharpest that is small enough, or else the last


def render_preview(figure: Figure) -> bytes:
    """SVG with every point, at the figure's own size."""
    drawing = render(figure, "svg")
    return drawing if len(drawing) <= LARGEST_DRAWING else _turn_into_pixels(drawing)


@cached(
    LRUCache(64),
    key=lambda drawing: hashlib.sha256(drawing).digest(),
    condition=threading.Condition(),
)
def _turn_into_pixels(drawing: bytes) -> bytes:
    sharpest = Image.open(io.BytesIO(vl_convert.svg_to_png(drawing.decode(), scale=SCALES[0])))
    width, height = (side / SCALES[0] for side in sharpest.size)
    for scale in SCALES:
        image = sharpest.convert("RGB").resize((round(width * scale), round(height * scale)))
        image.save(file := io.BytesIO(), "WEBP", quality=70)
        preview = (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:g}" height="{height:g}" '
            f'viewBox="0 0 {width:g} {height:g}"><image width="100%" height="100%" '
            f'href="data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"/></svg>'
        )
        if len(preview) <= MOST_BYTES:
            break
    return preview.encode()
