"""A researcher's own account, and inviting a colleague."""

from flask import Blueprint, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from app import accounts
from app.admin.replies import done, problems_shown
from app.admin.sign_in import remember
from app.db.request import db
from app.db.tables import Researcher

pages = Blueprint("account", __name__, url_prefix="/account")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    if request.method == "POST":
        with problems_shown():
            current, new = request.form["current_password"], request.form["new_password"]
            accounts.change_password(db(), g.researcher, current, new)
            remember(g.researcher)
            message = "Your password is changed, and every other sign-in of yours has ended."
            return done(message, url_for(".index"))
    return render_template("admin/account.html")


@pages.post("/invite")
def invite() -> ResponseReturnValue:
    token = accounts.new_link(db(), Researcher())
    invitation = url_for("sign_in.join", token=token, _external=True)
    return render_template("admin/account.html", invitation=invitation)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for("sign_in.sign_in"), 303)
