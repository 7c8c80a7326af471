"""The learner's grammar, and the table of violations."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import csv_download
from wordlikeness.admin.views.models.subject import modelling


def add_pages(pages: Blueprint) -> None:
    pages.get("/grammar")(grammar)
    pages.get("/<any(grammar, violations):name>.csv")(grammar)


def grammar(name: str | None = None) -> ResponseReturnValue:
    found = modelling()
    hows = ("syl", "unsyl") if found.language.has_vowels else ("unsyl",)
    sizes = {f"{variant}:{how}": n for how in hows for variant, n in found.grammar_sizes.items()}
    model = request.args.get("model", "")
    model = model if model in sizes else next(iter(sizes))
    how, size = model.partition(":")[2], sizes[model]
    learned = found.grammar(how)
    if name is None:
        return render_template(
            "admin/models/grammar.html",
            models=list(sizes),
            model=model,
            size=size,
            job=found.grammar_job(how),
            table=learned and learned.table(size),
        )
    if learned is None:
        abort(404, "That grammar has not been learned yet.")
    names = [item.name for item in found.items]
    table = (
        learned.table(size)
        if name == "grammar"
        else learned.violation_table(names, found.words, size)
    )
    return csv_download(f"{name}-{model.replace(':', '-')}", table.columns, table.rows)
