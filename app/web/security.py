"""The security policy: response headers, cookies, the secret key, and what stays out of logs."""

import logging
import re
import secrets
from datetime import timedelta
from wsgiref.types import WSGIApplication

from flask import Flask, Response, request
from flask.sessions import SecureCookieSessionInterface
from sqlalchemy import Engine
from sqlalchemy.orm import Session
from werkzeug.middleware.proxy_fix import ProxyFix

from wordlikeness.db.engine import upsert, writing
from wordlikeness.db.tables import Secret

# For anyone not signed in. A page of 2,000 trials posts about a tenth of this.
MAX_PUBLIC_REQUEST_BYTES = 1_000_000

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "font-src 'self'; media-src 'self' blob:; connect-src 'self'; form-action 'self'; "
        "base-uri 'none'; frame-ancestors 'none'"
    ),
    # Personal links never reach another host, and posts over HTTPS keep the Referer that the
    # CSRF check needs.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Cache-Control": "no-store",
}


class Redactor(logging.Filter):
    """Keeps personal links, recruiters' IDs and IP addresses out of the log."""

    PRIVATE = re.compile(r"((?:/p/|/join/|/s/[^\s?]*\?|\bip=))\S+|(HTTPChannel )[^>]+")

    def filter(self, record: logging.LogRecord) -> bool:
        record.msg, record.args = self.PRIVATE.sub(r"\1\2…", record.getMessage()), ()
        return True


class SafeCookies(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def secret_key(engine: Engine) -> str:
    """Made on first use and kept in the database, where every host finds the same one."""
    with Session(engine) as session:
        if session.get(Secret, "cookies") is None:
            fresh = upsert(session, Secret).values(name="cookies", value=secrets.token_hex(32))
            with writing(session):
                session.execute(fresh.on_conflict_do_nothing())
        return session.get_one(Secret, "cookies").value


def behind_proxies(application: WSGIApplication, trusted: int) -> WSGIApplication:
    """Believe what this many reverse proxies say of the scheme, the host and the prefix."""
    return ProxyFix(application, x_for=0, x_proto=trusted, x_host=trusted, x_prefix=trusted)


def init_app(app: Flask, engine: Engine) -> None:
    app.config.update(
        SECRET_KEY=secret_key(engine),
        SESSION_COOKIE_NAME="wordlikeness",
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=timedelta(days=14),
        MAX_CONTENT_LENGTH=MAX_PUBLIC_REQUEST_BYTES,
        SEND_FILE_MAX_AGE_DEFAULT=3600,
    )
    app.session_interface = SafeCookies()
    app.logger.addFilter(Redactor())

    @app.after_request
    def add_headers(response: Response) -> Response:
        for name, value in HEADERS.items():
            response.headers.setdefault(name, value)
        return response
