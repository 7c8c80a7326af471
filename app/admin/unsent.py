"""A form that arrives from a tab whose sign-in has ended is kept, and offered again."""

from flask import render_template, request
from pydantic import BaseModel, ValidationError

from wordlikeness.admin.replies import is_local_path
from wordlikeness.web.security import MAX_PUBLIC_REQUEST_BYTES


class UnsentForm(BaseModel):
    action: str
    page: str  # on which it was filled in
    fields: list[tuple[str, str]]

    def offer(self) -> str:
        return render_template("admin/account/unsent.html", unsent=self)


def referring_page() -> str | None:
    """The path of the page that made this request, if it is one of ours."""
    referrer = request.referrer or ""
    path = referrer.removeprefix(request.host_url.rstrip("/"))
    return path if referrer.startswith(request.host_url) and is_local_path(path) else None


def posted_form() -> UnsentForm | None:
    """This request's form, unless another site sent it or a page cannot hold it."""
    page = referring_page()
    # Half the limit, since it has to come back inside the sign-in form.
    if page is None or (request.content_length or 0) > MAX_PUBLIC_REQUEST_BYTES / 2:
        return None
    if any(request.files.values()) or any(
        "password" in name or name == "api_token" for name in request.form
    ):
        return None
    fields = [field for field in request.form.items(multi=True) if field[0] != "csrf_token"]
    return UnsentForm(action=request.script_root + request.full_path, page=page, fields=fields)


def read_unsent_form(text: str | None) -> UnsentForm | None:
    try:
        unsent = UnsentForm.model_validate_json(text or "")
    except ValidationError:
        return None
    return unsent if is_local_path(unsent.action) and is_local_path(unsent.page) else None
