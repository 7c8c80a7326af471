"""The Pictures page."""

from flask_wtf.file import FileRequired, MultipleFileField

from wordlikeness.admin.forms.base import Form
from wordlikeness.design.media import PICTURE_ENDINGS


class PicturesForm(Form):
    files = MultipleFileField(
        "Pictures",
        [FileRequired("Choose the pictures.")],
        description="Choose them all at once: PNG, JPEG, WebP or GIF. Each is stored without its "
        "metadata, such as where a photograph was taken.",
        render_kw={"accept": ",".join(PICTURE_ENDINGS)},
    )
