"""A frame as a LaTeX table for the booktabs package."""

import re
import textwrap
from collections.abc import Sequence
from math import floor, log10

import pandas as pd

from wordlikeness.analysis.headings import name_figures, write_headings

SPECIAL = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    # At the start of a row, these would be read as options of the line break before it.
    "[": "{[}",
    "*": "{*}",
    "−": "$-$",
}
# These are in a predictor's units, so they may be tiny and still matter.
SCALED_COLUMNS = ("estimate", "se", "low", "high")
PAGE_ROWS = 40  # a longer table is a longtable, which runs over pages
PAGE_CHARACTERS = 70  # a wider table gets smaller type, and headings of several lines
HEADING_CHARACTERS = 8


def escape_latex(text: str) -> str:
    plain = "".join(SPECIAL.get(character, character) for character in text)
    return re.sub(r"-(?=-)", "-{}", re.sub(r"[\x00-\x20]+", " ", plain))


def format_number(value: float, column: str) -> str:
    """Two decimals, or more if those would hide a small number's first two digits; p has three."""
    if column in ("p", "p_vs_best"):
        return "<0.001" if value < 0.001 else f"{value:.3f}"
    if column in SCALED_COLUMNS and 1e-12 < abs(value) < 0.1:
        return f"{value:.{1 - floor(log10(abs(value)))}f}"
    return f"{value:z.2f}"


def latex_table(
    frame: pd.DataFrame, caption: str = "", *, simulated: bool = False, note: str = ""
) -> str:
    """A missing number is a dash, and `note` is a paragraph after the table."""

    def cell(value: object, column: str) -> str:
        if pd.isna(value):
            return "--"
        if isinstance(value, float):
            return f"${format_number(value, column)}$".replace("inf", r"\infty")
        return escape_latex(str(value))

    def line(cells: Sequence[str]) -> str:
        return " & ".join(cells) + r" \\"

    names = name_figures(frame)
    align = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in frame.dtypes)
    headings = write_headings(frame)
    is_wide = _measure_width(frame, headings) > PAGE_CHARACTERS
    written = map(_stack_heading, headings, align) if is_wide else map(escape_latex, headings)
    head = [r"\toprule", line(list(written)), r"\midrule"]
    tight = [r"\footnotesize\setlength{\tabcolsep}{4pt}"] if is_wide else []
    if simulated:  # inside the table, so that it outlives a rewritten caption
        head.insert(0, line([rf"\multicolumn{{{len(names)}}}{{l}}{{\textbf{{Simulated data}}}}"]))
    body = [
        line([cell(value, name) for value, name in zip(row, names, strict=True)])
        for row in frame.itertuples(index=False, name=None)
    ]
    title = [rf"\caption{{{escape_latex(caption)}}}"] if caption else []
    if len(frame) > PAGE_ROWS:
        packages = "booktabs,longtable"
        lines = [rf"\begin{{longtable}}{{{align}}}", *(line([each]) for each in title), *head]
        lines += [r"\endfirsthead", *head, r"\endhead", *body, r"\bottomrule", r"\end{longtable}"]
        if is_wide:
            lines = [r"\begingroup", *tight, *lines, r"\endgroup"]
    else:
        packages = "booktabs"
        lines = [r"\begin{table}", r"\centering", *title, *tight]
        lines += [rf"\begin{{tabular}}{{{align}}}", *head, *body]
        lines += [r"\bottomrule", r"\end{tabular}", r"\end{table}"]
    advice = rf"% Needs \usepackage{{{packages}}}; for IPA or other scripts, XeLaTeX or LuaLaTeX."
    return "\n".join([advice, *lines, *(["", escape_latex(note)] if note else []), ""])


def _measure_width(frame: pd.DataFrame, headings: Sequence[str]) -> int:
    """Roughly, in characters."""
    width = 0
    for heading, (_, cells) in zip(headings, frame.items(), strict=True):
        is_number = pd.api.types.is_numeric_dtype(cells)
        longest = 5 if is_number else max((len(str(cell)) for cell in cells), default=0)
        width += max(len(heading), longest) + 2
    return width


def _stack_heading(heading: str, side: str) -> str:
    lines = textwrap.wrap(
        heading, HEADING_CHARACTERS, break_long_words=False, break_on_hyphens=False
    )
    if len(lines) < 2:
        return escape_latex(heading)
    stacked = r"\\".join(map(escape_latex, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{stacked}\end{{tabular}}"
