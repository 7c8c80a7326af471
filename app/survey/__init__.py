"""The participant's pages: views only."""

from flask import Flask

from wordlikeness.survey import (
    crowding,
    entry_views,
    personal_views,
    shared_computer,
    sound_views,
    text_files,
    typography,
)


def init_app(app: Flask) -> None:
    crowding.init_app(app)
    app.register_blueprint(entry_views.pages)
    app.register_blueprint(personal_views.pages)
    app.register_blueprint(sound_views.pages)
    app.register_blueprint(text_files.pages)
    app.register_blueprint(shared_computer.pages)
    typography.init_app(app)
