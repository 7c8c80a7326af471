"""Reading a picture, and writing it anew with nothing but its pixels."""

import io
from typing import NamedTuple

from PIL import Image, ImageCms, ImageOps

from wordlikeness.models.errors import UserError

MAX_PIXELS = 60_000_000
LONGEST_SIDE = 1280  # twice the task's width, for sharp screens
MEDIA_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
_TOO_LARGE = f"it has over {MAX_PIXELS // 10**6} million pixels"


class CleanPicture(NamedTuple):
    content: bytes  # WebP
    width: int
    height: int


def read_picture(content: bytes) -> CleanPicture:
    """Upright, in sRGB and no larger than is shown. A camera's place, date and name are gone."""
    try:
        with Image.open(io.BytesIO(content), formats=MEDIA_FORMATS) as original:
            if original.width * original.height > MAX_PIXELS:
                raise UserError(_TOO_LARGE)
            # A camera's JPEG may hold a second picture, which is no animation.
            if original.format != "MPO" and getattr(original, "is_animated", False):
                raise UserError("it is animated")
            picture = _in_screen_colours(ImageOps.exif_transpose(original))
    except Image.DecompressionBombError as error:
        raise UserError(_TOO_LARGE) from error
    except (OSError, SyntaxError, ValueError, ImageCms.PyCMSError) as error:
        raise UserError("it is cut short, or is no PNG, JPEG, WebP or GIF") from error
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    picture.info = {}
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=90)
    return CleanPicture(file.getvalue(), *picture.size)


def _in_screen_colours(picture: Image.Image) -> Image.Image:
    profile = picture.info.get("icc_profile")
    if picture.mode == "I;16":  # converting would clip it to white
        picture = picture.point(lambda level: level / 256)
    mode = "RGBA" if picture.has_transparency_data else "RGB"
    if profile and picture.mode in ("RGB", "RGBA", "CMYK"):
        source = picture if picture.mode == "CMYK" else picture.convert(mode)
        screen = ImageCms.createProfile("sRGB")
        converted = ImageCms.profileToProfile(source, io.BytesIO(profile), screen, outputMode=mode)
        picture = converted or picture
    return picture.convert(mode)
