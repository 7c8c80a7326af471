"""Building a study: each page edits some fields of its definition."""

from flask import Blueprint

from app.admin.builder import background, design, extras, items, new, recordings, texts

pages = Blueprint("builder", __name__)
for module in (new, items, recordings, design, extras, background, texts):
    pages.register_blueprint(module.pages)
