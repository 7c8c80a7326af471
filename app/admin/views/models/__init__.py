"""Pages about some items and a lexicon. They serve a study and the calculator alike."""

from flask import Blueprint

from wordlikeness.admin.views.models import (
    audit,
    grammar,
    predictions,
    settings,
    subject,
    transcriptions,
)

pages = Blueprint("modelling", __name__)
for name, prefix in [
    ("study", "/studies/<slug>"),
    ("calculation", "/calculator/<id:calculation_id>"),
]:
    group = Blueprint(name, __name__, url_prefix=prefix)
    group.before_request(subject.find_subject)
    for module in (predictions, grammar, settings, audit, transcriptions):
        module.add_pages(group)
    pages.register_blueprint(group)
