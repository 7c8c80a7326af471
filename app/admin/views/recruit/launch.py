"""Ready to launch? The checks of `wordlikeness check`, for one study."""

from collections.abc import Iterable
from contextvars import Context
from wsgiref.types import StartResponse, WSGIEnvironment

import httpx
from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import study_link
from wordlikeness.db.tables import Study
from wordlikeness.launch.checks import check_launch
from wordlikeness.launch.site import split_address
from wordlikeness.web.database import current_settings, db

pages = Blueprint("launch", __name__, url_prefix="/studies/<slug>")


@pages.get("/launch")
def index(study: Study) -> ResponseReturnValue:
    settings = current_settings()
    # Only an address that the server was started with is fetched. A request can claim any host.
    address = settings.public_url or _find_address_in_browser(study)
    transport = None if settings.public_url else _make_local_transport(address)
    findings = check_launch(db(), settings, address, study.slug, transport)
    return render_template("admin/recruit/launch.html", findings=findings, link=study_link(study))


def _find_address_in_browser(study: Study) -> str:
    """Behind a proxy that is set up wrongly, this is not the address that the server believes."""
    referrer = request.referrer or ""
    came_by_menu = f"/admin/studies/{study.slug}/" in referrer
    return split_address(referrer if came_by_menu else request.url_root)[0]


def _make_local_transport(address: str) -> httpx.BaseTransport:
    """Answers every request as if it had come the way that the present one did. No network."""
    application, prefix = current_app.wsgi_app, httpx.URL(address).path.rstrip("/")
    arrival = {
        "wsgi.url_scheme": request.scheme,
        "HTTP_HOST": request.host,
        "SCRIPT_NAME": request.script_root,
    }

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        environ |= arrival | {"PATH_INFO": environ["PATH_INFO"].removeprefix(prefix)}
        # In an empty context, or Flask would share this request's `g` with that one.
        body: Iterable[bytes] = Context().run(application, environ, start_response)
        return body

    return httpx.WSGITransport(answer)
