"""The dashboard's menus. A study's follows the researcher's way, from items to publishing."""

from typing import NamedTuple

from flask import current_app, g, request, url_for

from wordlikeness.accounts import is_first
from wordlikeness.admin.manual import HELP
from wordlikeness.admin.unsent import referring_page
from wordlikeness.db.tables import Source
from wordlikeness.web.database import db

COLLECTED: tuple[Source, ...] = ("survey", "demonstration")
WITH_RESPONSES: tuple[Source, ...] = (*COLLECTED, "responses")
ANY: tuple[Source, ...] = (*WITH_RESPONSES, "scores")


class Page(NamedTuple):
    label: str
    endpoint: str
    sources: tuple[Source, ...] = ANY
    folded: bool = False  # few need it, so it stands under “More”


STUDIES = Page("Studies", "admin.studies.index")
CALCULATOR = Page("Calculator", "admin.calculator.index")
BACKUPS = Page("Backups", "admin.backups.index")
TOOLS = (
    STUDIES,
    CALCULATOR,
    Page("Workshop", "admin.workshop.index"),
    Page("Lexicons", "admin.lexicons.index"),
    BACKUPS,
    Page("Account", "admin.account.index"),
    Page("Manual", "admin.manual.index"),
)
CALCULATION = (
    Page("Predictions", "admin.modelling.calculation.predictions"),
    Page("Transcriptions", "admin.modelling.calculation.transcriptions"),
    Page("Grammar", "admin.modelling.calculation.grammar"),
    Page("Lexicon and settings", "admin.modelling.calculation.settings"),
    Page("Audit", "admin.modelling.calculation.audit"),
)
SECTIONS = {
    "Overview": (Page("Overview", "admin.studies.show"),),
    "Items": (
        Page("Items", "admin.items.index"),
        Page("Recordings", "admin.recordings.index", ("survey",)),
        Page("Pictures", "admin.pictures.index", ("survey",), folded=True),
        Page("Audit", "admin.modelling.study.audit"),
    ),
    "Design": (
        Page("Task and lists", "admin.design.index", COLLECTED),
        Page("Blocks and groups", "admin.blocks.index", COLLECTED),
        Page("Practice and checks", "admin.extras.index", COLLECTED),
        Page("Background and rules", "admin.background.index", COLLECTED),
        Page("Texts", "admin.texts.index", COLLECTED),
    ),
    "Rehearse": (
        Page("Rehearsal", "admin.rehearsal.index", COLLECTED),
        Page("Plan", "admin.plan.index", COLLECTED),
    ),
    "Recruit": (
        Page("Progress", "admin.progress.index", COLLECTED),
        Page("Ready to launch?", "admin.launch.index", ("survey",)),
        Page("Participants", "admin.participants.index", COLLECTED),
        Page("Recruiters and payment", "admin.recruiters.index", ("survey",)),
        Page("Prolific", "admin.prolific.index", ("survey",)),
        Page("In person", "admin.in_person.index", ("survey",), folded=True),
        Page("Pilots and versions", "admin.pilots.index", ("survey",), folded=True),
    ),
    "Results": (
        Page("Scores", "admin.scores.index"),
        Page("Conditions", "admin.conditions.index", WITH_RESPONSES),
        Page("Regressions", "admin.regressions.index", WITH_RESPONSES),
        Page("Figures", "admin.figures.index"),
        Page("Typed answers", "admin.typed.index", COLLECTED, folded=True),
        Page("Participants", "admin.uploaded_people.index", ("responses",)),
    ),
    "Models": (
        Page("Comparison", "admin.comparison.index"),
        Page("Predictions", "admin.modelling.study.predictions"),
        Page("Lexicon and settings", "admin.modelling.study.settings"),
        Page("Transcriptions", "admin.modelling.study.transcriptions", folded=True),
        Page("Models together", "admin.joint.index", folded=True),
        Page("Grammar", "admin.modelling.study.grammar", folded=True),
    ),
    "Publish": (
        Page("Downloads", "admin.export.index"),
        Page("Private columns", "admin.private_columns.index", ("responses", "scores")),
        Page("Share, copy or delete", "admin.sharing.index"),
    ),
}
PURPOSES = {
    "Items": "The non-words, with their transcriptions and any recordings.",
    "Design": "What participants are asked, who gets which items, and every word that they read.",
    "Rehearse": "Simulate the study to see how many people it needs, and write down your plan.",
    "Recruit": "Open the study, follow who takes part, and pay them.",
    "Results": "Each item's score, the differences between conditions, and figures.",
    "Models": "How well phonotactic models predict the scores.",
    "Publish": "The data set, with a codebook and a draft of the methods.",
}


def tools() -> list[Page]:
    """The main menu of the researcher who is signed in."""
    return [page for page in TOOLS if page != BACKUPS or is_first(db(), g.researcher)]


def sections() -> dict[str, list[Page]]:
    """The current study's sections, with the pages that apply to it."""
    found = {
        name: [page for page in pages if g.study.source in page.sources]
        for name, pages in SECTIONS.items()
    }
    return {name: pages for name, pages in found.items() if pages}


def current_section() -> list[Page]:
    return next((pages for pages in sections().values() if any(map(is_current, pages))), [])


def suits_study() -> bool:
    """Whether the current page is one for the current study."""
    pages = (page for section in SECTIONS.values() for page in section)
    return all(g.study.source in page.sources for page in pages if is_current(page))


def shows_results() -> bool:
    return any(map(is_current, SECTIONS["Results"]))


def current_tool() -> Page:
    if "calculation" in g:
        return CALCULATOR
    return next(filter(is_current, TOOLS), STUDIES)


def help_link() -> str | None:
    """The part of the manual that explains the current page."""
    module = current_app.view_functions[request.endpoint or ""].__module__
    target = HELP.get(module.partition(".views.")[2])
    return target and url_for("admin.manual.index") + target


def find_page_address() -> str:
    """Where a GET finds the page that is being drawn in reply to a form."""
    if request.url_rule and "GET" in (request.url_rule.methods or ()):
        return request.script_root + request.full_path.removesuffix("?")
    return referring_page() or ""


def is_current(page: Page) -> bool:
    """A page stands for all the views of its module."""
    views = current_app.view_functions
    return views[page.endpoint].__module__ == views[request.endpoint or ""].__module__
