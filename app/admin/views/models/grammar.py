"""The learner's grammar, and the table of violations."""

import pandas as pd
from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import frame_download
from wordlikeness.admin.results import TABLE_FORMAT
from wordlikeness.admin.views.models.subject import load_modelling
from wordlikeness.modelling.training import request_stored_fit
from wordlikeness.models.families.learner.model import WITH_TIERS, PhonotacticLearner
from wordlikeness.models.registry import family_of


def add_pages(pages: Blueprint) -> None:
    pages.get("/grammar")(grammar)
    pages.get(f"/<any(grammar, violations):name>.{TABLE_FORMAT}")(grammar)


def grammar(name: str | None = None, table_format: str = "") -> ResponseReturnValue:
    current, family = load_modelling(), family_of("hw")
    forms = ("syl", "unsyl") if current.language.has_vowels else ("unsyl",)
    sizes = PhonotacticLearner(**current.options.settings.get(family.name, {})).sizes
    models = [f"{variant}:{form}" for form in forms for variant in sizes]
    model = request.args["model"] if request.args.get("model") in models else models[0]
    variant, _, form = model.partition(":")
    stored = request_stored_fit(current, family, form)
    job, fit = stored.job, stored.restore()
    learned, size = None, 0
    if fit and isinstance(fit.model, PhonotacticLearner) and variant in fit.model.variants:
        learned, size = fit.model.grammar_of(variant)
    if name is None:
        return render_template(
            "admin/models/grammar.html",
            models=models,
            model=model,
            size=sizes[variant],
            job=job,
            tiers=learned.projections if learned and variant == WITH_TIERS else None,
            table=learned and learned.table(size),
            left_out=fit and fit.left_out.get(model),
        )
    if learned is None:
        abort(404, "That grammar has not been learned yet.")
    if name == "grammar":
        table = learned.table(size)
    else:
        items = [item.name for item in current.items]
        table = learned.violation_table(items, current.words, size)
    frame = pd.DataFrame(table.rows, columns=table.columns, dtype=object)
    return frame_download(f"{name}-{variant}-{form}", frame, table_format, f"The {name} of {model}")
