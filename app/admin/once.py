"""A form that makes something makes it once, after a double click or Back as well."""

import hashlib
import time
from collections.abc import Callable
from datetime import timedelta
from functools import wraps
from typing import Any

from flask import flash, g, make_response, redirect, request, session
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, update

from wordlikeness.admin.uploads import is_kept
from wordlikeness.db.engine import upsert, writing
from wordlikeness.db.tables import SentForm, now
from wordlikeness.db.uploads import KEPT_FOR
from wordlikeness.web.database import db

# A form with no outcome after this long was being dealt with by a process that has stopped.
GIVEN_UP_AFTER = timedelta(minutes=3)
POLL_SECONDS = 0.1

View = Callable[..., ResponseReturnValue]


def once(view: View) -> View:
    """Lead a repeated form to where the first one led. The view redirects if it has succeeded.

    A step whose address has an `upload_id` succeeds by discarding the upload. From then on the
    address itself leads to what was made, whatever is sent to it.
    """

    @wraps(view)
    def guarded(**arguments: Any) -> ResponseReturnValue:
        upload_id = arguments.get("upload_id")
        key = _form_key(by_address=upload_id is not None)
        if request.method != "POST":
            return _earlier_outcome(key) or view(**arguments)
        while not _claim(key):
            if outcome := _earlier_outcome(key):
                return outcome
        earlier_messages = len(_messages())
        led_to = None
        try:
            response = make_response(view(**arguments))
            if upload_id is None or not is_kept(upload_id):
                led_to = response.location
            return response
        finally:
            _settle(key, led_to, " ".join(_messages()[earlier_messages:]))

    return guarded


def _form_key(by_address: bool) -> str:
    """Every drawing of a form has a random `drawing` field, so asking twice on purpose works."""
    digest = hashlib.sha256(f"{g.researcher.id} {request.path}".encode())
    if not by_address:
        digest.update(repr(list(request.form.items(multi=True))).encode())
        for _, file in request.files.items(multi=True):
            digest.update(hashlib.sha256(file.read()).digest())
            file.seek(0)
    return digest.hexdigest()


def _claim(key: str) -> bool:
    with writing(db()):
        given_up = SentForm.led_to.is_(None) & (SentForm.sent_at < now() - GIVEN_UP_AFTER)
        db().execute(delete(SentForm).where(given_up | (SentForm.sent_at < now() - KEPT_FOR)))
        claim = upsert(db(), SentForm).values(key=key).on_conflict_do_nothing()
        return db().scalar(claim.returning(SentForm.key)) is not None


def _earlier_outcome(key: str) -> ResponseReturnValue | None:
    """Waits for the first sending, if that is still being dealt with."""
    while sent := db().get(SentForm, key):
        if sent.led_to:
            if sent.message:
                flash(sent.message)  # after a double click, the browser drops the first reply
            return redirect(sent.led_to, 303)
        if sent.sent_at < now() - GIVEN_UP_AFTER:
            break
        db().rollback()
        time.sleep(POLL_SECONDS)
    return None


def _settle(key: str, led_to: str | None, message: str) -> None:
    """Record where the form led, or let it be sent again if it was refused."""
    db().rollback()
    with writing(db()):
        if led_to:
            db().execute(update(SentForm).filter_by(key=key).values(led_to=led_to, message=message))
        else:
            db().execute(delete(SentForm).filter_by(key=key))


def _messages() -> list[str]:
    """Those flashed and not yet shown. Flask's own function would take them away."""
    return [message for _, message in session.get("_flashes", ())]
