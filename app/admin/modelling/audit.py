"""The audit of some items, and making a study of the calculator's."""

from flask import Blueprint, g, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.admin.modelling.subject import modelling
from app.admin.replies import csv_download, done
from app.db.request import db
from app.studies.calculations import study_from
from models.errors import UserError


def add_pages(pages: Blueprint) -> None:
    pages.get("/audit")(audit)
    pages.get("/audit.csv")(audit_table)
    if pages.name == "calculation":
        pages.post("/study/<any(likert, pairs):task>")(make_study)


def audit() -> ResponseReturnValue:
    from app.design.stimuli import audit, sonority

    found, findings, problem = modelling(), [], ""
    try:
        findings = audit.audit(found.items, found.words, found.language, _scale())
    except UserError as error:
        problem = str(error)
    return render_template(
        "admin/modelling/audit.html",
        lexicon=found.language.lexicon.name,
        findings=findings,
        problem=problem,
        shortcomings=audit.shortcomings(findings),
        uses=audit.tail_uses(findings) if audit.shares_tails(findings) else {},
        scales={name: label for name, (_, label) in sonority.SCALES.items()},
        scale=_scale(),
    )


def audit_table() -> ResponseReturnValue:
    from app.design.stimuli import audit

    found = modelling()
    findings = audit.audit(found.items, found.words, found.language, _scale())
    return csv_download("audit", audit.COLUMNS, (finding.row for finding in findings))


def make_study(task: str) -> ResponseReturnValue:
    study = study_from(db(), g.researcher, g.calculation, task)
    message = "The study is made. Check its design, then write its texts."
    return done(message, url_for("admin.builder.design.index", slug=study.slug))


def _scale() -> str:
    return request.args.get("scale", "paper")
