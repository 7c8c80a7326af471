"""R's notation, read into a tree and written back as R writes it. Nothing is ever run as code."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from wordlikeness.analysis.regression.r_syntax import r_number, r_string
from wordlikeness.models.errors import UserError

MAX_LENGTH = 4000
MAX_DEPTH = 20
MAX_SIGNS = 200
TOKEN = re.compile(
    r"""`[^`]+`|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?!\w)"""
    r"""|%in%|\|\||[=!<>]=|[^-+*/^:()|~,=<>!%&`"'\s]+|\S"""
)
NUMBER = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")
# How tightly each sign binds, as in R. A minus in front binds between : and ^.
BINDING = {"~": 1, "|": 2, "||": 2, "&": 3, **dict.fromkeys(COMPARISONS, 4), "+": 5, "-": 5}
BINDING |= {"*": 6, "/": 6, "%in%": 7, ":": 8, "^": 9}
TYPESET = str.maketrans("−–∼˜×", "--~~*")  # as pasted from a paper


@dataclass(frozen=True)
class Text:
    value: str


@dataclass(frozen=True)
class Call:
    """A function, a sign such as `+`, or `(` for parentheses. `=` names an argument."""

    name: str
    arguments: tuple["Expression", ...]


Expression = str | float | Text | Call  # a plain string is a column's name


def call(name: str, *arguments: Expression) -> Call:
    return Call(name, arguments)


def parse_expression(text: str) -> Expression:
    if len(text) > MAX_LENGTH:
        raise UserError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    pieces = re.split(r"""(`[^`]*`|"[^"]*"|'[^']*')""", text)
    pieces[::2] = [piece.translate(TYPESET) for piece in pieces[::2]]
    tokens = TOKEN.findall("".join(pieces))
    if sum(token in BINDING for token in tokens) > MAX_SIGNS:
        raise UserError(f"A formula can have at most {MAX_SIGNS} signs such as + and *.")
    parser = _Parser(tokens)
    expression = parser.read(0, 0)
    if parser.tokens:
        raise refuse_token(parser.tokens[-1])
    return expression


def quote_name(name: str) -> str:
    """A column's name as it is written in a formula."""
    return name if _is_plain(name) else f"`{name}`"


def write(expression: Expression, quote: Callable[[str], str] = quote_name) -> str:
    """Spaced as R spaces it, since that is how R names the coefficients."""
    match expression:
        case str():
            return quote(expression)
        case Text(value):
            return r_string(value)
        case Call(truth, ()):
            return truth
        case Call("=", (str(name), value)):
            return f"{name} = {write(value, quote)}"
        case Call(name, arguments):
            parts = [write(argument, quote) for argument in arguments]
            if name not in BINDING:
                return f"{name.rstrip('(')}({', '.join(parts)})"
            if len(parts) == 1:
                return name + parts[0]
            return (name if name in "/:^" else f" {name} ").join(parts)
    return r_number(expression)


def walk(expression: Expression) -> Iterator[Expression]:
    """An expression and everything in it."""
    yield expression
    if isinstance(expression, Call):
        for argument in expression.arguments[1 if expression.name == "=" else 0 :]:
            yield from walk(argument)


def list_columns(*expressions: Expression) -> list[str]:
    found = (part for whole in expressions for part in walk(whole) if isinstance(part, str))
    return list(dict.fromkeys(found))


def refuse_token(token: str) -> UserError:
    found = f"has “{token}” where it cannot be" if token else "ends too early"
    return UserError(
        f"The formula {found}. Join column names by +, * or :, and close every parenthesis. "
        "A name with spaces or signs goes in backticks: `bigram:syl`."
    )


def _is_plain(name: str) -> bool:
    return (
        name[:1].isalpha()
        and name not in ("TRUE", "FALSE")
        and all(letter in "._" or unicodedata.category(letter)[0] in "LMN" for letter in name)
    )


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, token: str) -> bool:
        return self.peek() == token and bool(self.tokens.pop())

    def read(self, binding: int, depth: int) -> Expression:
        """The longest expression whose signs all bind more tightly than `binding`."""
        if depth > MAX_DEPTH:
            raise UserError(f"Parentheses in a formula can go {MAX_DEPTH} deep at most.")
        left = self.read_atom(depth)
        while BINDING.get(self.peek(), 0) > binding:
            sign = self.tokens.pop()
            is_power = sign == "^"  # the one sign that groups from the right
            left = call(sign, left, self.read(BINDING[sign] - is_power, depth + is_power))
        return left

    def read_atom(self, depth: int) -> Expression:
        token = self.tokens.pop() if self.tokens else ""
        if token in ("-", "+"):
            return call(token, self.read(BINDING[":"], depth + 1))
        if token == "(":
            return self.close("(", [self.read(0, depth + 1)])
        if token in ("TRUE", "FALSE"):
            return call(token)
        if NUMBER.fullmatch(token):
            return float(token)
        if len(token) > 1 and token[0] in "\"'":
            return Text(re.sub(r"\\(.)", r"\1", token[1:-1]))
        if len(token) > 2 and token[0] == "`":
            return token[1:-1]
        if not _is_plain(token):
            raise refuse_token(token)
        if not self.take("("):
            return token
        arguments = [self.read_argument(depth + 1)]
        while self.take(","):
            arguments.append(self.read_argument(depth + 1))
        return self.close(token, arguments)

    def read_argument(self, depth: int) -> Expression:
        first = self.read(0, depth)
        if not (isinstance(first, str) and _is_plain(first) and self.take("=")):
            return first
        value = self.read(0, depth)
        return call("=", first, call(str(value)) if value in ("T", "F") else value)

    def close(self, name: str, arguments: list[Expression]) -> Call:
        if not self.take(")"):
            raise refuse_token(self.peek())
        return call(name, *arguments)
