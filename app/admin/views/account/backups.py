"""The server's backups. Each holds every account's data, so they are the first account's alone."""

from flask import Blueprint, abort, g, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from wordlikeness import accounts
from wordlikeness.admin.forms.backups import RestoreForm, UploadBackupForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db import kept_backups
from wordlikeness.db.backup import check_backup, count_missing_answers
from wordlikeness.studies.live_restore import restore_while_serving
from wordlikeness.web.database import current_settings, db

pages = Blueprint("backups", __name__, url_prefix="/backups")


@pages.before_request
def require_first_account() -> None:
    if not accounts.is_first(db(), g.researcher):
        abort(403, "A backup holds every account's data, so only the first account has them.")


@pages.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form, settings = UploadBackupForm(), current_settings()
    if form.validate_on_submit():
        with form.errors_shown(form.file):
            name = kept_backups.add_backup(settings, form.file.data.stream, form.file.data.filename)
            message = "The backup is uploaded. Nothing is restored yet."
            return redirect_with_message(message, url_for(".restore", name=name))
    return render_template(
        "admin/account/backups.html",
        form=form,
        backups=kept_backups.list_backups(settings),
        settings=settings,
        policy=kept_backups,
    )


@pages.post("/new")
def make() -> ResponseReturnValue:
    summary = kept_backups.back_up_now(db(), current_settings())
    return redirect_with_message(f"Backed up ({summary}).", url_for(".index"))


@pages.get("/<name>")
def download(name: str) -> ResponseReturnValue:
    saved_as = f"wordlikeness-{name.removesuffix('.sqlite')}.sqlite"
    response = send_file(
        _find_backup(name).path,
        "application/vnd.sqlite3",
        as_attachment=True,
        download_name=saved_as,
    )
    response.headers["Cache-Control"] = "no-store"
    return response


@pages.post("/<name>/delete")
def delete(name: str) -> ResponseReturnValue:
    _find_backup(name).path.unlink(missing_ok=True)
    return redirect_with_message("That backup is deleted.", url_for(".index"))


@pages.route("/<name>/restore", methods=["GET", "POST"])
def restore(name: str) -> ResponseReturnValue:
    backup, form = _find_backup(name), RestoreForm()
    check_backup(backup.path, name)
    if form.validate_on_submit():
        with form.errors_shown():
            folder = current_settings().data_folder
            summary = restore_while_serving(db(), backup.path, form.missing.data, folder)
            return redirect_with_message(summary, _find_way_back_in())
    missing = count_missing_answers(db(), backup.path)
    return render_template("admin/account/restore.html", form=form, backup=backup, missing=missing)


def _find_backup(name: str) -> kept_backups.KeptBackup:
    kept = {each.path.name: each for each in kept_backups.list_backups(current_settings())}
    return kept.get(name) or abort(404, "That backup is no longer kept.")


def _find_way_back_in() -> str:
    """A restore signs everyone out, and the backup may be from before there was an account."""
    if token := accounts.first_account_link(db()):
        return url_for("sign_in.join", token=token)
    return url_for("sign_in.sign_in", next=url_for(".index"))
