"""A formula in lme4's language, expanded into its terms as R expands it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import reduce

from wordlikeness.analysis.regression.expressions import (
    BINDING,
    Call,
    Expression,
    Text,
    list_columns,
    parse_expression,
    quote_name,
    refuse_token,
    write,
)
from wordlikeness.models.errors import UserError

MAX_TERMS = 64
DIFFERENCE = "left_minus_right"  # marks the terms that `paired` subtracts; it changes nothing
EXAMPLE = "rating ~ sonority + (1 + sonority | participant) + (1 | item)"

Term = tuple[Expression, ...]
Sets = list[frozenset[Expression]]


@dataclass(frozen=True)
class Formula:
    terms: tuple[Term, ...]  # main effects, then two-way interactions, and so on
    intercept: bool = True
    bars: tuple["Bar", ...] = ()
    response: Expression | None = None

    @property
    def variables(self) -> list[Expression]:
        """The columns, and functions of columns, in the terms."""
        return list(dict.fromkeys(variable for term in self.terms for variable in term))

    @property
    def columns(self) -> list[str]:
        """The columns that the fixed and random effects are made of, without the groups."""
        slopes = (variable for bar in self.bars for variable in bar.effects.variables)
        return list_columns(*self.variables, *slopes)


@dataclass(frozen=True)
class Bar:
    """A random term: effects that are correlated, for each combination of the group's columns."""

    effects: Formula
    group: tuple[str, ...]
    label: str = ""  # a plainer name for its one effect


def parse(text: str) -> Formula:
    """The predictors alone, with no response and no random terms."""
    formula = _expand(parse_expression(text))
    if formula.bars:
        raise UserError(f"Random terms need a whole formula, with its response: {EXAMPLE}")
    return formula


def parse_model(text: str) -> Formula:
    """A whole formula."""
    match parse_expression(text):
        case Call("~", (str() | Call() as response, right)):
            return replace(_expand(right), response=response)
    raise UserError(f"A formula has the response, ~ and then the terms: {EXAMPLE}")


def is_whole_formula(text: str) -> bool:
    expression = parse_expression(text)
    return isinstance(expression, Call) and expression.name == "~"


def write_term(term: Term, quote: Callable[[str], str] = quote_name) -> str:
    return ":".join(write(variable, quote) for variable in term)


def write_bar(bar: Bar, quote: Callable[[str], str] = quote_name) -> str:
    terms = [str(int(bar.effects.intercept)), *(write_term(t, quote) for t in bar.effects.terms)]
    return f"({' + '.join(terms)} | {write_term(bar.group, quote)})"


def _expand(expression: Expression) -> Formula:
    expansion = _Expansion()
    sets = expansion.expand(expression)
    terms = tuple(
        tuple(variable for variable in expansion.variables if variable in term)
        for term in sorted(sets, key=len)
    )
    return Formula(terms, expansion.intercept, tuple(expansion.bars))


def _distinct(terms: Iterable[frozenset[Expression]]) -> Sets:
    distinct = list(dict.fromkeys(terms))
    if len(distinct) > MAX_TERMS:
        raise UserError(f"The formula expands to more than {MAX_TERMS} terms.")
    return distinct


def _interact(left: Sets, right: Sets) -> Sets:
    return _distinct(a | b for a in left for b in right)


class _Expansion:
    def __init__(self) -> None:
        self.variables: dict[Expression, None] = {}  # as they first appear
        self.intercept = True
        self.bars: list[Bar] = []

    def expand(self, expression: Expression, added: bool = True) -> Sets:
        """The terms of a sum. With `added` false, they stand after a minus."""
        match expression:
            case 0.0 | 1.0:
                self.intercept = bool(expression) == added
                return []
            case Call("(", (Call("|" | "||" as sign, (effects, group)),)) if added:
                self.bars += _read_bars(sign, effects, group)
                return []
            case Call(name, (inner,)) if name in ("(", "+", "-", DIFFERENCE):
                terms = self.expand(inner, added != (name == "-"))
                return [] if name == "-" else terms
            case Call("+", (left, right)):
                return _distinct(self.expand(left, added) + self.expand(right, added))
            case Call("-", (left, right)):
                terms, removed = self.expand(left, added), self.expand(right, not added)
                return [term for term in terms if term not in removed]
            case Call("^", (base, float(power))) if power.is_integer() and 1 <= power <= MAX_TERMS:
                return reduce(_interact, [self.expand_factor(base)] * int(power))
            case Call("*" | ":" | "/" | "%in%" as sign, (left, right)):
                return _combine(sign, self.expand_factor(left), self.expand_factor(right))
            case Call("|" | "||"):
                raise UserError("Put each random term in parentheses: + (1 | participant).")
            case Call(name) if name in BINDING:
                raise refuse_token(name)
            case float() | Text():
                raise refuse_token(write(expression))
        self.variables[expression] = None
        return [frozenset([expression])]

    def expand_factor(self, expression: Expression) -> Sets:
        bars, terms = len(self.bars), self.expand(expression)
        if len(self.bars) > bars or not terms:
            raise UserError(f"“{write(expression)}” can only be added to a formula, with +.")
        return terms


def _combine(sign: str, left: Sets, right: Sets) -> Sets:
    if sign == ":":
        return _interact(left, right)
    if sign == "*":
        return _distinct(left + right + _interact(left, right))
    if sign == "/":
        return _distinct(left + _interact([frozenset().union(*left)], right))
    return _interact(left, [frozenset().union(*right)])


def _read_bars(sign: str, left: Expression, right: Expression) -> list[Bar]:
    """As in lme4, `||` parts the terms but not the columns of one factor."""
    effects = _expand(left)
    if effects.bars or not (effects.terms or effects.intercept):
        raise UserError(f"“{write(left)}” cannot stand before a |. Try 1, or 1 + a predictor.")
    parts = [effects]
    if sign == "||":
        parts = [Formula(())] if effects.intercept else []
        parts += [Formula((term,), intercept=False) for term in effects.terms]
    return [Bar(part, group) for part in parts for group in _read_groups(right)]


def _read_groups(expression: Expression) -> list[tuple[str, ...]]:
    """`a/b` is `b:a` and `a`."""
    match expression:
        case str():
            return [(expression,)]
        case Call("(" | "factor" | "as.factor", (inner,)):
            return _read_groups(inner)
        case Call(":" | "/" as sign, (left, right)):
            outer, inner_groups = _read_groups(left), _read_groups(right)
            if sign == "/":
                return [group + outer[0] for group in inner_groups] + outer
            if len(outer) == len(inner_groups) == 1:
                return [outer[0] + inner_groups[0]]
    raise UserError(
        f"“{write(expression)}” cannot be a grouping factor. After | comes a column, a:b or a/b. "
        "Crossed groups each get a term: (1 | participant) + (1 | item)."
    )
