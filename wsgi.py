"""The entry point for `gunicorn wsgi:app`."""

from app import create_app

app = create_app()
