"""Signing in and out, and the one-time links that set an account up."""

from dataclasses import dataclass

from flask import (
    Blueprint,
    Flask,
    abort,
    flash,
    g,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_wtf.csrf import CSRFError, CSRFProtect

from wordlikeness import accounts
from wordlikeness.admin.forms.account import JoinForm, SignInForm
from wordlikeness.admin.replies import next_url
from wordlikeness.admin.unsent import posted_form, read_unsent_form, referring_page
from wordlikeness.db.tables import Researcher
from wordlikeness.web.database import db

pages = Blueprint("sign_in", __name__)

NOT_SAVED = "Your sign-in had ended, so nothing was saved. Please send that form again."


@dataclass
class SignedIn(UserMixin):  # type: ignore[misc]
    researcher: Researcher
    key: str

    def get_id(self) -> str | None:
        return self.key


def init_app(app: Flask, csrf: CSRFProtect) -> None:
    @LoginManager(app, add_context_processor=False).user_loader  # type: ignore[untyped-decorator]
    def load(key: str) -> SignedIn | None:
        researcher = accounts.signed_in_researcher(db(), key)
        return SignedIn(researcher, key) if researcher else None

    app.register_blueprint(pages)
    app.before_request_funcs[pages.name].append(csrf.protect)


def start_session(researcher: Researcher) -> None:
    end_session()
    login_user(SignedIn(researcher, accounts.start_sign_in(db(), researcher)))


def end_session() -> None:
    if current_user.is_authenticated:
        accounts.end_sign_in(db(), current_user.key)
    session.clear()


def ask_to_sign_in() -> ResponseReturnValue:
    """The reply to any request for the dashboard from someone who is not signed in."""
    if request.method != "POST":
        wanted = request.script_root + request.full_path.removesuffix("?")
        return redirect(url_for("sign_in.sign_in", next=wanted), 303)
    if unsent := posted_form():
        return _draw_sign_in(SignInForm(formdata=None, unsent=unsent.model_dump_json()))
    flash(NOT_SAVED)
    return redirect(url_for("sign_in.sign_in", next=referring_page()), 303)


@pages.errorhandler(CSRFError)
def offer_form_again(error: CSRFError) -> ResponseReturnValue:
    """A tab that was opened during an earlier sign-in has that one's token."""
    if unsent := posted_form():
        return unsent.offer(), 400
    if page := referring_page():
        flash(NOT_SAVED)
        return redirect(page, 303)
    return render_template("error.html", heading=error.name, message=error.description), 400


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    form = SignInForm()
    if form.validate_on_submit():
        with form.errors_shown():
            start_session(accounts.check_password(db(), form.name.data, form.password.data))
            if unsent := read_unsent_form(form.unsent.data):
                g.pop("csrf_token", None)  # the last session's
                return unsent.offer()
            return redirect(next_url(), 303)
    return _draw_sign_in(form)


@pages.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    researcher = accounts.researcher_with_link(db(), token)
    if researcher is None and request.method == "POST":  # such as a double click
        flash("That link has been used. If it was you who used it, your account is ready.")
        return redirect(url_for("admin.studies.index"), 303)
    if researcher is None:
        abort(404, "This link has been used or has expired. If you made an account, sign in.")
    form = JoinForm(name=researcher.name)
    if form.validate_on_submit():
        with form.errors_shown(form.name):
            start_session(accounts.use_link(db(), token, form.name.data, form.password.data))
            return redirect(url_for("admin.studies.index"), 303)
    return render_template("admin/account/join.html", form=form, name=researcher.name)


def _draw_sign_in(form: SignInForm) -> str:
    first_start = not accounts.has_any(db())
    return render_template("admin/account/sign_in.html", form=form, first_start=first_start)
