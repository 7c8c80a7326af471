"""A researcher's own account, and inviting a colleague."""

from flask import Blueprint, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from wordlikeness import accounts
from wordlikeness.admin.forms.account import PasswordForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.admin.views.account.sign_in import end_session, start_session
from wordlikeness.db.tables import Researcher
from wordlikeness.web.database import db

pages = Blueprint("account", __name__, url_prefix="/account")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = PasswordForm()
    if form.validate_on_submit():
        with form.errors_shown(form.current_password):
            current, new = form.current_password.data, form.new_password.data
            accounts.change_password(db(), g.researcher, current, new)
            start_session(g.researcher)
            message = "Your password is changed, and every other sign-in of yours has ended."
            return redirect_with_message(message, url_for(".index"))
    return render_template("admin/account/account.html", form=form)


@pages.post("/invite")
def invite() -> ResponseReturnValue:
    token = accounts.new_link(db(), Researcher())
    invitation = url_for("sign_in.join", token=token, _external=True)
    return render_template("admin/account/account.html", form=PasswordForm(), invitation=invitation)


@pages.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    end_session()
    return redirect(url_for("sign_in.sign_in"), 303)
