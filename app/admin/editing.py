"""The one way in which the builder's pages save a form."""

from collections.abc import Callable
from functools import partial
from typing import Any

from flask import render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.design.block import BlockForm
from wordlikeness.admin.forms.settings import StudyForm
from wordlikeness.admin.replies import redirect_with_message
from wordlikeness.db.stored_studies import definition_of, is_frozen
from wordlikeness.db.tables import Study
from wordlikeness.design.definition import StudyDefinition
from wordlikeness.models.errors import UserError
from wordlikeness.studies.editing import StudyChanged
from wordlikeness.web.database import db

SAVE_ATTEMPTS = 5


def edit_study(
    study: Study,
    make_form: Callable[[StudyDefinition], StudyForm],
    template: str,
    message: str = "Saved.",
    back: str = ".index",
    **context: Any,
) -> ResponseReturnValue:
    """Save the form and go `back`, or draw `template` with `form` and `frozen`."""
    for _ in range(SAVE_ATTEMPTS):
        form, version = make_form(definition_of(study)), study.version
        if not form.validate_on_submit():
            break
        try:
            form.save(study)
        except StudyChanged:
            db().rollback()  # to merge the form with what the other save has stored
        except UserError as error:
            form.show_refusal(error)
            break
        else:
            remarks = [*form.remarks, *version_remarks(study, version)]
            address = url_for(back, block=request.args.get("block"))
            return redirect_with_message(" ".join([message, *remarks]), address)
    else:
        form.refuse(str(StudyChanged()))
    if frozen := is_frozen(db(), study):
        form.freeze()
    return render_template(f"admin/{template}.html", form=form, frozen=frozen, **context)


def edit_block(
    study: Study, form_class: type[BlockForm], template: str, **context: Any
) -> ResponseReturnValue:
    """For the block that the address names, or else the first."""
    make_form = partial(make_block_form, form_class)
    return edit_study(study, make_form, template, **context)


def make_block_form(form_class: type[BlockForm], definition: StudyDefinition) -> BlockForm:
    """If the named block is gone, the one most like the page that was sent, which saves nothing."""
    name, names = request.args.get("block"), [block.name for block in definition.blocks]
    if not name or name in names:
        return form_class(definition, name)
    form = min((form_class(definition, other) for other in names), key=BlockForm.rank_likeness)
    form.lost_block = name
    if request.method != "POST":
        form.refuse(f"There is no block “{name}” any more. This is “{form.block_name}”.")
    return form


def version_remarks(study: Study, version_before: int) -> list[str]:
    """What to say after a save, if it has begun a new version."""
    if study.version == version_before:
        return []
    return [
        f"This is now version {study.version}. People have answered an earlier wording: it is "
        "kept, and each answer records which one it was given on."
    ]
