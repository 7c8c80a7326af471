"""An R script that fits the same regressions with lme4, lmerTest and ordinal."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

from wordlikeness.analysis.regression.formula import parse
from wordlikeness.analysis.regression.matrices import slope_terms
from wordlikeness.analysis.regression.specification import Specification


def r_script(
    specifications: Sequence[Specification],
    responses: str,
    items: str,
    predictions: str | None = None,
    participants: str | None = None,
) -> str:
    """The paths are of CSV files, as seen from where the script will run.

    Users' words enter the script only inside string literals.
    """
    paths = ", ".join(
        "NULL" if path is None else _string(path)
        for path in (responses, items, predictions, participants)
    )
    lines = [
        files(__package__).joinpath("rerun.R").read_text(encoding="utf-8"),
        f"study <- read_study({paths})",
        "fits <- list()",
    ]
    for number, spec in enumerate(specifications, 1):
        formula = parse(spec.fixed)
        slopes = (f"list(group = {_string(g)}, term = {_vector(t)})" for g, t in slope_terms(spec))
        arguments = [
            f"title = {_string(spec.title or spec.fixed)}",
            f"method = {_string(spec.method)}",
            f"variables = {_vector(formula.variables)}",
            f"fixed = list({', '.join(map(_vector, formula.terms))})",
            f"random = {_vector(dict.fromkeys(spec.random))}",
            f"slopes = list({', '.join(slopes)})",
            f"orders = {_named(spec.levels)}",
            f"only = {_named(spec.subset)}",
        ]
        lines.append(f"\nfits[[{number}]] <- try(rerun(\n  study,\n  " + ",\n  ".join(arguments))
        lines.append("))")
    return "\n".join(lines) + "\n"


def _string(text: str) -> str:
    plain = (c if " " <= c <= "~" and c not in '"\\' else f"\\U{{{ord(c):x}}}" for c in text)
    return f'"{"".join(plain)}"'


def _vector(texts: Iterable[str]) -> str:
    return f"c({', '.join(map(_string, texts))})"


def _named(values: Mapping[str, Sequence[str]]) -> str:
    if not values:
        return "list()"
    return f"setNames(list({', '.join(map(_vector, values.values()))}), {_vector(values)})"
