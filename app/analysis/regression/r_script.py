"""An R script that fits the same regressions with lme4, lmerTest and ordinal."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from typing import NamedTuple

import pandas as pd

from wordlikeness.analysis.regression.expressions import list_columns
from wordlikeness.analysis.regression.fitter import Fitter
from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_formula import write_coding, write_formula
from wordlikeness.analysis.regression.r_syntax import r_string, r_vector
from wordlikeness.analysis.regression.specification import CannotFit, Result, Specification
from wordlikeness.analysis.regression.transforms import find_poly_columns
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.analysis.regression.variation import simplify
from wordlikeness.models.errors import UserError

SCRIPT_TABLES = ("responses", "items", "predictions", "participants")


class ScriptedFit(NamedTuple):
    number: int  # its place in the script's `fits`
    specification: Specification
    formula: str
    coding: list[str]  # what else it takes to read the formula


class RScript(NamedTuple):
    text: str
    fitted: list[ScriptedFit]  # of each other one, the script says why the data cannot bear it


def write_r_script(
    specifications: Sequence[Specification],
    tables: Mapping[str, pd.DataFrame],
    paths: Mapping[str, str],
    block_columns: Mapping[str, Sequence[str]] | None = None,
    results: Mapping[int, Result] | None = None,
) -> RScript:
    """A script for these `SCRIPT_TABLES`, which it will read from CSV files at `paths`.

    The last two tables are optional. The script is made from the tables alone, so it names no level
    that they do not publish. Users' words enter it only inside string literals.
    `block_columns` has each block's own columns of the responses. `results` has, by the
    specification's place from 0, any fit to these data, which saves another.
    """
    responses, items = tables["responses"], tables["items"]
    if "predictions" in tables:
        predictions = tables["predictions"].set_index("item")
        items = items.join(predictions.drop(columns=list(items), errors="ignore"), on="item")
    if "missed" in responses and "block" in responses:
        responses = responses[responses["missed"] != 1]
    sources = ", ".join(
        r_string(paths[name]) if name in tables else "NULL" for name in SCRIPT_TABLES
    )
    lines = [
        files(__package__).joinpath("rerun.R").read_text(encoding="utf-8"),
        "fits <- list()",
    ]
    block, fitted = None, []
    for number, spec in enumerate(specifications, 1):
        if spec.block != block:
            block, own, choice = spec.block, responses, ""
            if block and block_columns:
                own = responses.loc[responses["block"] == block, list(block_columns[block])]
                choice = f", {r_string(block)}, {r_vector(block_columns[block])}"
            trials = Trials(own, items, tables.get("participants"))
            lines.append(f"\nstudy <- read_study({sources}{choice})")
        title = r_string(spec.title or spec.formula or spec.fixed)
        try:
            model = Model(trials, spec)
            formula, groups = _find_formula(model, (results or {}).get(number - 1))
            options = _write_arguments(model, formula, groups)
            arguments = ",\n  ".join(["study", title, *options])
            call = f"rerun(\n  {arguments}\n)"
            fitted.append(ScriptedFit(number, spec, formula, write_coding(model)))
        except (CannotFit, UserError) as error:
            call = f'stop({title}, ": ", {r_string(str(error))})'
        lines.append(f"\nfits[[{number}]] <- try({call})")
    return RScript("\n".join(lines) + "\n", fitted)


def _find_formula(model: Model, result: Result | None) -> tuple[str, list[str]]:
    """With its grouping columns. Of offered random terms, only a fit shows which are dropped."""
    if result and result.status == "too_large":
        raise CannotFit(result.status, result.notes[0])
    if model.spec.is_offered and result and result.formula:
        side = f":{model.side}" if model.side else ""
        return result.formula, [effect.group.removesuffix(side) for effect in result.random]
    fitter = Fitter(model)
    kept = fitter.bars
    if model.spec.is_offered:
        with suppress(CannotFit):
            kept = [term.bar for term in simplify(fitter.fit())[0]]
    return write_formula(model, kept), [name for bar in kept for name in bar.group]


def _write_arguments(model: Model, formula: str, group_names: list[str]) -> list[str]:
    spec = model.spec
    # An attribute may be called “rating” too. The response then has another name in the formula.
    renamed = model.name_response() if model.name_response() != model.response else None
    columns = model.columns | ({} if renamed else model.answers)
    factors = {name: column for name, column in columns.items() if column.numbers is None}
    groups = {name: model.group(name) for name in group_names if name != model.side}
    kept = {}
    for name, values in spec.subset.items():
        column = model.trials.predictor(name)
        kept[name] = sorted(set(column.cells_in(column.among(values))))
    options = {
        "response": r_vector(list_columns(model.response)),
        "renamed": r_vector(list_columns(renamed) if renamed else ()),
        "side": r_vector([model.side] if model.side else []),
        "successes": r_vector(model.outcome.points if spec.method == "logistic" else ()),
        "by_item": r_vector(name for name, group in groups.items() if group.unit == "item"),
        "numbers": r_vector(name for name in columns if name not in factors),
        "factors": _write_list({name: p.factor(model.rows)[0] for name, p in factors.items()}),
        "ordered": r_vector(n for n in factors if spec.contrasts_of(n) == "successive"),
        "summed": r_vector(n for n in factors if spec.contrasts_of(n) == "sum"),
        "respelled": _write_list(
            {n: [*p.respelled, *p.respelled.values()] for n, p in columns.items() if p.respelled}
        ),
        "groups": _write_list({name: sorted(group.missing) for name, group in groups.items()}),
        "complete": r_vector(find_poly_columns(model.formula)),
        "only": _write_list(kept),
    }
    return [
        f"method = {r_string(spec.method)}",
        f"formula = {r_string(formula)}",
        *(f"{name} = {value}" for name, value in options.items() if value != "c()"),
    ]


def _write_list(values: Mapping[str, Iterable[str]]) -> str:
    if not values:
        return "c()"
    return f"setNames(list({', '.join(map(r_vector, values.values()))}), {r_vector(values)})"
