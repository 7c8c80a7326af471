"""An R script that fits the same regressions with lme4, lmerTest and ordinal."""

from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files

import pandas as pd

from wordlikeness.analysis.regression.model import Model
from wordlikeness.analysis.regression.r_formula import response_name, unused_name, write_formula
from wordlikeness.analysis.regression.r_syntax import r_string, r_vector
from wordlikeness.analysis.regression.specification import CannotFit, Specification
from wordlikeness.analysis.regression.trials import Trials
from wordlikeness.models.errors import UserError

SCRIPT_TABLES = ("responses", "items", "predictions", "participants")


def write_r_script(
    specifications: Sequence[Specification],
    tables: Mapping[str, pd.DataFrame],
    paths: Mapping[str, str],
) -> str:
    """A script for these `SCRIPT_TABLES`, which it will read from CSV files at `paths`.

    The last two tables are optional. The script is made from the tables alone, so it names no level
    that they do not publish. Users' words enter it only inside string literals.
    """
    responses, items = tables["responses"], tables["items"]
    if "rating" in responses:
        responses = responses.assign(rating=pd.to_numeric(responses["rating"]))
    if "predictions" in tables:
        predictions = tables["predictions"].set_index("item")
        items = items.join(predictions.drop(columns=list(items), errors="ignore"), on="item")
    trials = Trials(responses, items, tables.get("participants"))
    sources = ", ".join(
        r_string(paths[name]) if name in tables else "NULL" for name in SCRIPT_TABLES
    )
    lines = [
        files(__package__).joinpath("rerun.R").read_text(encoding="utf-8"),
        f"study <- read_study({sources})",
        "fits <- list()",
    ]
    for number, spec in enumerate(specifications, 1):
        title = r_string(spec.title or spec.fixed)
        try:
            arguments = ",\n  ".join(["study", title, *_write_arguments(Model(trials, spec))])
            call = f"rerun(\n  {arguments}\n)"
        except (CannotFit, UserError) as error:
            call = f'stop({title}, ": ", {r_string(str(error))})'
        lines.append(f"\nfits[[{number}]] <- try({call})")
    return "\n".join(lines) + "\n"


def _write_arguments(model: Model) -> list[str]:
    spec, predictors = model.spec, model.predictors
    formula = write_formula(model)
    factors = {name: p for name, p in predictors.items() if p.numbers is None}
    groups = {group.name: sorted(group.missing) for group, _ in model.random}
    kept = {}
    for name, values in spec.subset.items():
        column = model.trials.predictor(name)
        kept[name] = sorted(set(column.cells_in(column.among(values))))
    options = {
        "numbers": r_vector(name for name in predictors if name not in factors),
        "factors": _write_list({name: p.factor(model.rows)[0] for name, p in factors.items()}),
        "ordered": r_vector(name for name in factors if spec.levels.get(name)),
        "respelled": _write_list(
            {n: [*p.respelled, *p.respelled.values()] for n, p in factors.items() if p.respelled}
        ),
        "groups": _write_list(groups),
        "only": _write_list(kept),
    }
    return [
        f"method = {r_string(spec.method)}",
        f"formula = {r_string(formula)}",
        f"added = {r_vector([response_name(model), unused_name(model, 'side')])}",
        *(f"{name} = {value}" for name, value in options.items() if value != "c()"),
    ]


def _write_list(values: Mapping[str, Iterable[str]]) -> str:
    if not values:
        return "c()"
    return f"setNames(list({', '.join(map(r_vector, values.values()))}), {r_vector(values)})"
