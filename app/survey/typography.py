"""Setting a researcher's text: in its own direction, and with no word broken."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Literal

from flask import Flask, g, request, url_for
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from wordlikeness.design.definition import StudyDefinition
from wordlikeness.design.frames import BLANK, fill
from wordlikeness.design.media import is_sound, read_file_name
from wordlikeness.design.tasks.likert import Likert
from wordlikeness.design.texts import Texts
from wordlikeness.design.translations import format_number

_MARKDOWN = MarkdownIt("js-default")  # this preset escapes HTML
# No links, so that nothing is ever filled into an attribute.
_PROMPT_MARKDOWN = MarkdownIt("zero", {"breaks": True}).enable(["emphasis", "escape", "newline"])
_GAP = re.compile(r"_{3,}")
_STAND_IN = "\ufdd0"  # a non-character, which Markdown takes for a letter
_PLACEHOLDER = re.compile(r"\{\w+\}")
_MARKDOWN_TEXTS = ("consent", "instructions", "debriefing")

# In pixels, as survey.css has them: the task's width on the narrowest phone and on a wide screen,
# what a point of a scale needs besides its label, and a wide letter of that label.
_NARROW, _WIDE, _POINT_MARGIN, _LETTER = 288, 640, 11, 7.5
_LETTER_STEPS = (8, 12, 16, 24)


def init_app(app: Flask) -> None:
    app.jinja_env.filters |= {
        "direction": lambda text: direction_of(text, _page_direction()),
        "directed": lambda text: isolate(text, _page_direction()),
        "markdown": lambda text: render_markdown(text, _page_direction(), _locate_file),
        "local_number": lambda number: format_number(number, g.definition.language),
        "label_room": label_room,
    }


def direction_of(text: str, page: str) -> str:
    """The page's direction, unless over two thirds of the text's letters run the other way.

    A browser's `dir=auto` goes by the first letter, and so turns round a Hebrew sentence that
    begins with “Prolific”.
    """
    kinds = Counter(map(unicodedata.bidirectional, _PLACEHOLDER.sub("", text)))
    letters = {"ltr": kinds["L"], "rtl": kinds["R"] + kinds["AL"]}
    other = "ltr" if page == "rtl" else "rtl"
    return other if letters[other] > 2 * letters[page] else page


def isolate(text: str, page: str) -> Markup:
    """The text as HTML that reads rightly on a page of either direction."""
    direction = direction_of(text, page)
    if direction == page:
        return escape(text)
    return Markup('<bdi dir="{}">{}</bdi>').format(direction, text)


def directed_texts(definition: StudyDefinition) -> Texts:
    """The study's phrases, ready for an element's content. Attributes need `definition.texts`."""
    return _isolate_phrases(definition.texts, definition.direction)


@lru_cache(maxsize=32)
def _isolate_phrases(texts: Texts, page: str) -> Texts:
    foreign = {
        name: isolate(text, page)
        for name, text in texts
        if name not in _MARKDOWN_TEXTS and direction_of(text, page) != page
    }
    return texts.model_copy(update=foreign)


def render_markdown(text: str, page: str, locate: Callable[[str], str] = lambda name: "") -> Markup:
    """Each paragraph, heading and list gets its own direction. `locate` gives a file's address."""
    tokens, lines = _MARKDOWN.parse(text), text.split("\n")
    for token in tokens:
        for child in token.children or ():
            if child.type == "image":
                child.type, child.content = "html_inline", _embed(child, locate)
        if token.nesting == 1 and token.map:
            source = " ".join(lines[slice(*token.map)])
            token.attrSet("dir", direction_of(re.sub(r"\]\(\S+\)", "", source), page))
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _embed(image: Token, locate: Callable[[str], str]) -> Markup:
    """An uploaded picture or recording. What is on another host is only linked to."""
    source, label = str(image.attrs["src"]), image.content
    name = read_file_name(source)
    if name is None:
        return Markup('<a href="{}">{}</a>').format(source, label or source)
    if not (address := locate(name)):
        return escape(f"[{label or name}]")
    if is_sound(name):
        player = Markup('{0} <audio controls preload="none" src="{1}" aria-label="{0}"></audio>')
        return player.format(label, address)
    return Markup('<img src="{}" alt="{}">').format(address, label)


def _locate_file(name: str) -> str:
    """Empty in the dashboard, which shows such a text only for the record."""
    if "token" in g:
        return url_for("text_files.after_consent", token=g.token, name=name)
    if request.blueprint == "entry" and request.view_args:
        return url_for("text_files.before_consent", slug=request.view_args["slug"], name=name)
    return ""


def prompt_direction(frame: str, values: Mapping[str, str], page: str) -> str:
    """That of the frame's own words or, if it has none, of what is filled in."""
    has_words = any(map(str.isalpha, BLANK.sub("", frame)))
    return direction_of(frame if has_words else fill(frame, values), page)


def render_prompt(frame: str, values: Mapping[str, str], page: str) -> Markup:
    """The frame's Markdown is read first, so what is filled in stays text."""
    first, *pieces = _split_prompt(frame)
    direction = prompt_direction(frame, values, page)
    filled = (isolate(values[name], direction) for name in BLANK.findall(frame))
    return first + Markup().join(text + piece for text, piece in zip(filled, pieces, strict=True))


@lru_cache(maxsize=64)
def _split_prompt(frame: str) -> list[Markup]:
    """The HTML around the frame's names. A row of underscores is a gap to fill, not emphasis."""
    marked = BLANK.sub(_STAND_IN, frame.replace(_STAND_IN, ""))
    marked = _GAP.sub(lambda gap: gap[0].replace("_", r"\_"), marked)
    return [Markup(piece) for piece in _PROMPT_MARKDOWN.renderInline(marked).split(_STAND_IN)]


def label_room(scale: Likert) -> Literal["always", "wide", "never"]:
    """On which screens every word of the scale's labels fits in the width of one point."""
    needed = scale.points * (_longest_word(scale.labels.values()) * _LETTER + _POINT_MARGIN)
    if needed <= _NARROW or not scale.labels:
        return "always"
    return "wide" if needed <= _WIDE else "never"


def letters_to_fit(stimuli: Iterable[str]) -> int:
    """The step of survey.css that keeps these stimuli on one line where no script measures them."""
    longest = _longest_word(stimuli)
    return next((step for step in _LETTER_STEPS if longest <= step), _LETTER_STEPS[-1])


def _longest_word(texts: Iterable[str]) -> float:
    words = (word for text in texts for word in text.split())
    return max((sum(map(_width_in_letters, word)) for word in words), default=0)


def _width_in_letters(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return 1.6
    return 1.2 if character.isupper() else 1


def _page_direction() -> str:
    return g.definition.direction if g.get("definition") else "ltr"
