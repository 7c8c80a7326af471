"""Signing in and out, and the one-time links that set an account up."""

from dataclasses import dataclass

from flask import Blueprint, Flask, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, login_user
from flask_wtf import CSRFProtect
from sqlalchemy import select

from wordlikeness import accounts
from wordlikeness.admin.replies import next_url, problems_shown
from wordlikeness.db.tables import Researcher
from wordlikeness.web.database import db

pages = Blueprint("sign_in", __name__)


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


def remember(researcher: Researcher) -> None:
    session.clear()
    login_user(SignedIn(researcher, accounts.start_sign_in(db(), researcher)))


@pages.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            remember(accounts.check_password(db(), request.form["name"], request.form["password"]))
            return redirect(next_url(), 303)
    anyone = db().scalar(select(Researcher.id).where(Researcher.name.is_not(None)).limit(1))
    return render_template("admin/account/sign_in.html", first_start=anyone is None)


@pages.route("/join/<token>", methods=["GET", "POST"])
def join(token: str) -> ResponseReturnValue:
    researcher = accounts.researcher_with_link(db(), token)
    if researcher is None:
        abort(404, "This link has been used or has expired.")
    if request.method == "POST":
        with problems_shown():
            remember(accounts.use_link(db(), token, request.form["name"], request.form["password"]))
            return redirect(url_for("admin.studies.index"), 303)
    return render_template("admin/account/join.html", name=researcher.name)
