"""What the builder's pages share: one way to save, and reading their fields."""

from collections.abc import Callable
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import problems_shown, redirect_with_message
from wordlikeness.db.stored_studies import is_frozen
from wordlikeness.db.tables import Study
from wordlikeness.models.errors import UserError
from wordlikeness.studies.manage import change_study
from wordlikeness.web.database import db

Changes = dict[str, Any]


def edit(
    study: Study, template: str, changes: Callable[[bool], Changes], **context: Any
) -> ResponseReturnValue:
    """Show the form, or save `changes(frozen)`. A frozen study's form omits what cannot change."""
    frozen = is_frozen(db(), study)
    if request.method == "POST":
        with problems_shown():
            if ("frozen" in request.form) != frozen:
                raise UserError(
                    "Someone has just taken part, so parts of the study are now frozen."
                )
            change_study(db(), study, **changes(frozen))
            return redirect_with_message("Saved.", url_for(".index"))
    return render_template(f"admin/{template}.html", frozen=frozen, **context)


def stimuli_in(line: str, task: str) -> list[str]:
    """A trial as typed: one stimulus, or two with a tab, slash, comma or semicolon between."""
    separator = next((mark for mark in ("\t", " / ", ",", ";", "/") if mark in line), None)
    return [line] if task == "likert" else [part.strip() for part in line.split(separator)]
