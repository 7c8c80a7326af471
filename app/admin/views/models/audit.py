"""The audit of some items, and making a study of the calculator's."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from wordlikeness.admin.replies import csv_download, redirect_with_message
from wordlikeness.admin.views.models.subject import modelling
from wordlikeness.modelling.calculations import study_from
from wordlikeness.models.errors import UserError
from wordlikeness.web.database import db


def add_pages(pages: Blueprint) -> None:
    pages.get("/audit")(audit)
    pages.get("/audit.csv")(audit_table)
    if pages.name == "calculation":
        pages.post("/study/<any(likert, pairs):task>")(make_study)


def audit() -> ResponseReturnValue:
    from wordlikeness.stimuli import audit, sonority

    found, findings, problem = modelling(), [], ""
    try:
        findings = audit.audit(found.items, found.words, found.language, _scale())
    except UserError as error:
        problem = str(error)
    return render_template(
        "admin/models/audit.html",
        lexicon=found.language.lexicon.name,
        findings=findings,
        problem=problem,
        shortcomings=audit.shortcomings(findings),
        uses=audit.tail_uses(findings) if audit.shares_tails(findings) else {},
        scales={name: label for name, (_, label) in sonority.SCALES.items()},
        scale=_scale(),
    )


def audit_table() -> ResponseReturnValue:
    from wordlikeness.stimuli import audit

    found = modelling()
    findings = audit.audit(found.items, found.words, found.language, _scale())
    return csv_download("audit", audit.COLUMNS, (finding.row for finding in findings))


def make_study(task: str) -> ResponseReturnValue:
    study = study_from(db(), g.researcher, g.calculation, task)
    message = "The study is made. Check its design, then write its texts."
    return redirect_with_message(message, url_for("admin.design.index", slug=study.slug))


def _scale() -> str:
    return request.args.get("scale", "paper")
