"""The audit of some items, and making a study of the calculator's."""

import pandas as pd
from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.forms.stimuli import SCALE_LABELS, DropItemsForm
from wordlikeness.admin.forms.studies import READY_TASKS
from wordlikeness.admin.once import once
from wordlikeness.admin.replies import frame_download, redirect_with_message
from wordlikeness.admin.results import TABLE_FORMAT
from wordlikeness.admin.views.models.subject import load_modelling
from wordlikeness.modelling.auditing import Audit, audit_of
from wordlikeness.modelling.calculations import create_study_from
from wordlikeness.modelling.constructions import drop_items
from wordlikeness.models.errors import UserError
from wordlikeness.stimuli.audit import COLUMNS
from wordlikeness.stimuli.real_words import real_words_of
from wordlikeness.web.database import db


def add_pages(pages: Blueprint) -> None:
    pages.get("/audit")(audit)
    pages.get(f"/audit.{TABLE_FORMAT}")(audit_table)
    if pages.name == "calculation":
        pages.post(f"/study/<any({', '.join(READY_TASKS)}):task>")(make_study)
        pages.post("/drop")(drop)


def audit() -> ResponseReturnValue:
    found, audited, problem = load_modelling(), Audit([], [], {}), ""
    try:
        audited = audit_of(found, _chosen_scale())
    except UserError as error:
        problem = str(error)
    return render_template(
        "admin/models/audit.html",
        lexicon=found.language.lexicon.name,
        sources=real_words_of(found.language).sources,
        problem=problem,
        scales=SCALE_LABELS,
        scale=_chosen_scale(),
        **audited._asdict(),
    )


def audit_table(table_format: str) -> ResponseReturnValue:
    findings = audit_of(load_modelling(), _chosen_scale()).findings
    frame = pd.DataFrame([finding.row for finding in findings], columns=COLUMNS, dtype=object)
    return frame_download("audit", frame, table_format, "Audit of the items")


def drop() -> ResponseReturnValue:
    form = DropItemsForm()
    with form.errors_shown():
        message = drop_items(db(), g.calculation, form.drop.data or [])
        return redirect_with_message(message, url_for(".audit", scale=_chosen_scale()))
    return audit()


@once
def make_study(task: str) -> ResponseReturnValue:
    study = create_study_from(db(), g.researcher, g.calculation, task)
    message = "The study is made. Check its design, then write its texts."
    return redirect_with_message(message, url_for("admin.design.index", slug=study.slug))


def _chosen_scale() -> str:
    return request.args.get("scale", "paper")
