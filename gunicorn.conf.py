"""Makes `gunicorn wsgi:app` do what `wordlikeness serve` does, jobs included."""

from app.server import GUNICORN_SETTINGS

globals().update(GUNICORN_SETTINGS)
