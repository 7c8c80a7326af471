"""The entry point for `gunicorn wsgi:app`."""

from wordlikeness import create_app

app = create_app()
