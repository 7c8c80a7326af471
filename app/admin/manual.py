"""The manual's Markdown as HTML, and the part of it that explains each page of the dashboard."""

import re
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

from wordlikeness.settings import shipped_folder

FOLDER = shipped_folder("docs")
# In the order of the work.
CONTENTS = {
    "Try it": ("tutorial.md",),
    "Prepare items": ("data-files.md", "languages.md", "stimuli.md"),
    "Design and rehearse": ("design.md", "rehearsal.md"),
    "Collect answers": ("deployment.md", "collecting.md", "recruiting.md", "privacy.md"),
    "Analyse": ("uploads.md", "statistics.md", "regressions.md", "models.md", "learner.md"),
    "Publish": ("publishing.md",),
    "Look up": ("study-file.md", "commands.md", "python.md", "speed.md", "architecture.md"),
}
FIRST_PAGE = "tutorial.md"
# By the module of the page's views.
HELP = {
    "studies.overview": FIRST_PAGE,
    "studies.new": "tutorial.md#run-a-study-of-your-own",
    "studies.imports": "uploads.md",
    "items.items": "data-files.md#items",
    "items.recordings": "design.md#recordings-and-pictures",
    "items.pictures": "design.md#recordings-and-pictures",
    "design.lists": "design.md#tasks",
    "design.blocks": "design.md#blocks-and-groups",
    "design.extras": "design.md#lists",
    "design.background": "collecting.md#where-a-participant-stands",
    "design.texts": "design.md#the-pages-language",
    "design.rehearsal": "rehearsal.md",
    "design.plan": "rehearsal.md#a-plan-to-register",
    "recruit.progress": "collecting.md",
    "recruit.launch": "deployment.md#ready-to-launch",
    "recruit.participants": "collecting.md#where-a-participant-stands",
    "recruit.recruiters": "recruiting.md",
    "recruit.prolific": "recruiting.md#prolific-through-its-api",
    "recruit.in_person": "deployment.md#in-a-lab-or-the-field",
    "recruit.pilots": "collecting.md#pilots",
    "results.scores": "statistics.md#scores",
    "results.conditions": "statistics.md#conditions",
    "results.regressions": "regressions.md",
    "results.figures": "statistics.md#figures-and-tables",
    "results.typed": "publishing.md#typed-answers",
    "results.uploaded_people": "uploads.md#people-and-private-columns",
    "models.audit": "stimuli.md#audit",
    "models.comparison": "statistics.md#comparing-models",
    "models.joint": "statistics.md#comparing-models",
    "models.predictions": "models.md",
    "models.settings": "languages.md",
    "models.transcriptions": "languages.md#spelled-items",
    "models.grammar": "learner.md",
    "export.downloads": "publishing.md",
    "export.private_columns": "uploads.md#people-and-private-columns",
    "export.sharing": "privacy.md#who-can-see-it",
    "tools.calculator": "tutorial.md#score-some-words",
    "tools.workshop": "stimuli.md#construct",
    "tools.lexicons": "data-files.md#lexicons",
    "account.backups": "deployment.md#backup",
}

_MARKDOWN = MarkdownIt("js-default")  # this preset escapes HTML


class ManualPage(NamedTuple):
    title: str
    body: Markup


def list_pages() -> dict[str, str]:
    """Each page's title by its file's name."""
    return {name: _split_title(FOLDER / name)[0] for names in CONTENTS.values() for name in names}


def render_page(name: str) -> ManualPage:
    title, text = _split_title(FOLDER / name)
    tokens = _MARKDOWN.parse(text)
    for token, following in pairwise(tokens):
        _adapt_token(token, following)
    html = _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {})
    # What scrolls sideways must be within reach of the keyboard.
    html = html.replace("<table>", '<div class="table compact" tabindex="0"><table>')
    html = html.replace("</table>", "</table></div>").replace("<pre>", '<pre tabindex="0">')
    return ManualPage(title, Markup(re.sub(r"<th\b[^>]*></th>", "<td></td>", html)))


def _split_title(path: Path) -> tuple[str, str]:
    heading, _, text = path.read_text(encoding="utf-8").partition("\n")
    return heading.removeprefix("# "), text


def _adapt_token(token: Token, following: Token) -> None:
    if token.type == "heading_open":  # the anchors that the pages' own links expect
        token.attrSet("id", re.sub(r"[^\w -]", "", following.content.lower()).replace(" ", "-"))
    # The content security policy allows no inline style.
    if token.attrs.pop("style", None) == "text-align:right":
        token.attrSet("class", "number")
