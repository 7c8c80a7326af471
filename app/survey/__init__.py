"""The participant's side: entry, list allocation, answers and exits."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask


def init_app(app: Flask) -> None:
    # Imported here, so that commands can use this package without loading its pages.
    from app.survey import entry_views, personal_views

    app.register_blueprint(entry_views.pages)
    app.register_blueprint(personal_views.pages)
