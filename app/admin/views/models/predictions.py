"""Every model's predictions, and why one word got its own."""

from flask import Blueprint, abort, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import csv_download, problems_shown, redirect_with_message
from wordlikeness.admin.results import predictions_for
from wordlikeness.admin.uploads import posted_file
from wordlikeness.admin.views.models.subject import modelling
from wordlikeness.models import registry
from wordlikeness.web.database import db


def add_pages(pages: Blueprint) -> None:
    pages.get("/predictions")(predictions)
    pages.get("/<any(predictions, disagreement):name>.csv")(table)
    pages.get("/word")(word)
    if pages.name == "study":
        pages.post("/predictions")(add_outside)
        pages.post("/predictions/remove")(remove_outside)


def predictions() -> ResponseReturnValue:
    found = predictions_for(g.subject)
    return render_template(
        "admin/models/predictions.html",
        predictions=found,
        families=[family.load() for family in registry.FAMILIES],
        outside=[name for name in found.models if not registry.is_bundled(name)],
    )


def table(name: str) -> ResponseReturnValue:
    found = predictions_for(g.subject)
    frame = found.frame if name == "predictions" else found.disagreement
    return csv_download(name, frame.columns, frame.itertuples(index=False, name=None))


def word() -> ResponseReturnValue:
    from wordlikeness.modelling.explaining import explain

    found, name = modelling(), request.args.get("item")
    place = next((n for n, item in enumerate(found.items) if item.name == name), None)
    if place is None:
        abort(404, "There is no such item.")
    return render_template(
        "admin/models/word.html", name=name, why=explain(found, found.words[place])
    )


def add_outside() -> ResponseReturnValue:
    from wordlikeness.modelling.predictions import add_outside_predictions
    from wordlikeness.readers.items import items_table

    with problems_shown():
        added = add_outside_predictions(db(), g.study, items_table(*posted_file("outside")))
        return redirect_with_message(
            f"Added to the comparison: {', '.join(added)[:500]}.", url_for(".predictions")
        )
    return predictions()


def remove_outside() -> ResponseReturnValue:
    from wordlikeness.modelling.predictions import remove_outside_predictions

    remove_outside_predictions(db(), g.study, request.form["name"])
    return redirect_with_message("Those predictions are removed.", url_for(".predictions"))
