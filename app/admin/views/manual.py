"""The manual, which needs no connection to the internet."""

from flask import Blueprint, render_template, send_from_directory
from flask.typing import ResponseReturnValue

from wordlikeness.admin.manual import CONTENTS, FIRST_PAGE, FOLDER, list_pages, render_page

pages = Blueprint("manual", __name__, url_prefix="/manual")


@pages.get("/")
@pages.get("/<path:name>")
def index(name: str = FIRST_PAGE) -> ResponseReturnValue:
    """Addresses are the files' own names, so that the links between them hold."""
    titles = list_pages()
    if name not in titles:
        return send_from_directory(FOLDER, name)  # a picture or an example
    return render_template(
        "admin/manual.html", page=render_page(name), contents=CONTENTS, titles=titles, name=name
    )
