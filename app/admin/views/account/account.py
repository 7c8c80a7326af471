"""A researcher's own account, and inviting a colleague."""

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from wordlikeness import accounts
from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.admin.views.account.sign_in import remember
from wordlikeness.db.tables import Researcher
from wordlikeness.web.database import db

pages = Blueprint("account", __name__, url_prefix="/account")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            current, new = request.form["current_password"], request.form["new_password"]
            accounts.change_password(db(), g.researcher, current, new)
            remember(g.researcher)
            message = "Your password is changed, and every other sign-in of yours has ended."
            return redirect_with_message(message, url_for(".index"))
    return render_template("admin/account/account.html")


@pages.post("/invite")
def invite() -> ResponseReturnValue:
    token = accounts.new_link(db(), Researcher())
    invitation = url_for("sign_in.join", token=token, _external=True)
    return render_template("admin/account/account.html", invitation=invitation)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    accounts.end_sign_in(db(), current_user.key)
    session.clear()
    return redirect(url_for("sign_in.sign_in"), 303)
