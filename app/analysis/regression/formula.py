"""The fixed part of a formula: names joined by + * : and parentheses, read as R reads them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wordlikeness.models.errors import UserError

MAX_LENGTH = 2000
MAX_DEPTH = 20
MAX_TERMS = 64
TOKEN = re.compile(r"`[^`]+`|[+*:()`]|[^\s+*:()`]+")

Term = tuple[str, ...]
Sets = list[frozenset[str]]


@dataclass(frozen=True)
class Formula:
    variables: tuple[str, ...]  # as they first appear
    terms: tuple[Term, ...]  # main effects, then two-way interactions, and so on


def parse(text: str) -> Formula:
    """Expand a formula into its terms. "1" is the intercept, which every regression has."""
    if len(text) > MAX_LENGTH:
        raise UserError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    parser = _Parser(TOKEN.findall(text))
    sets = parser.sum(0)
    if parser.tokens:
        raise _unexpected(parser.tokens[0])
    terms = tuple(
        tuple(name for name in parser.names if name in term)
        for term in sorted(sets, key=len)
        if term
    )
    return Formula(tuple(parser.names), terms)


def quoted(name: str) -> str:
    """A column's name as it is written in a formula."""
    return name if _is_plain(name) else f"`{name}`"


def written(term: Term) -> str:
    return ":".join(map(quoted, term))


def rename_variables(text: str, rename: Callable[[str], str]) -> str:
    """A valid formula, evenly spaced, with each name rewritten."""
    signs = {"+": " + ", "*": " * ", ":": ":", "(": "(", ")": ")", "1": "1"}
    return "".join(signs.get(token) or rename(token.strip("`")) for token in TOKEN.findall(text))


def _is_plain(name: str) -> bool:
    return name[:1].isalpha() and all(
        letter in "._" or unicodedata.category(letter)[0] in "LMN" for letter in name
    )


def _unexpected(token: str) -> UserError:
    found = f"has “{token}” where it cannot be" if token else "ends too early"
    return UserError(
        f"The formula {found}. Give the predictors only: column names joined by +, * or :, "
        "with parentheses if needed. A name with spaces or signs goes in backticks: `bigram:syl`."
    )


def _distinct(terms: Iterable[frozenset[str]]) -> Sets:
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > MAX_TERMS:
        raise UserError(f"The formula expands to more than {MAX_TERMS} terms.")
    return distinct


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.names: dict[str, None] = {}

    def take(self, token: str) -> bool:
        return self.tokens[:1] == [token] and bool(self.tokens.pop(0))

    def sum(self, depth: int) -> Sets:
        terms = self.product(depth)
        while self.take("+"):
            terms = _distinct(terms + self.product(depth))
        return terms

    def product(self, depth: int) -> Sets:
        terms = self.interaction(depth)
        while self.take("*"):
            right = self.interaction(depth)
            terms = _distinct(terms + right + [a | b for a in terms for b in right])
        return terms

    def interaction(self, depth: int) -> Sets:
        terms = self.atom(depth)
        while self.take(":"):
            right = self.atom(depth)
            terms = _distinct(a | b for a in terms for b in right)
        return terms

    def atom(self, depth: int) -> Sets:
        token = self.tokens.pop(0) if self.tokens else ""
        if token == "(":
            if depth == MAX_DEPTH:
                raise UserError(f"Parentheses in a formula can go {MAX_DEPTH} deep at most.")
            terms = self.sum(depth + 1)
            if not self.take(")"):
                raise _unexpected(self.tokens[0] if self.tokens else "")
            return terms
        if token == "1":
            return [frozenset()]
        if not _is_plain(token) and not (len(token) > 2 and token[0] == "`"):
            raise _unexpected(token)
        self.names[token.strip("`")] = None
        return [frozenset([token.strip("`")])]
