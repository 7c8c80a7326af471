"""`wl.predict`. This module loads no pandas, so that the command starts quickly."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Unpack

from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.progress import progress_line
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.sources import Source, as_dict, as_plain, as_texts
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.model_cache import trained_models
from wordlikeness.models import registry
from wordlikeness.models.base import Model
from wordlikeness.models.errors import UserError
from wordlikeness.models.family import drafts_added
from wordlikeness.models.phonology.language import Language
from wordlikeness.models.phonology.lexicon import Word

if TYPE_CHECKING:
    import pandas as pd

Models = str | type[Model] | Iterable[str | type[Model]] | None
ModelSettings = Mapping[str, Any] | None
Tiers = str | Iterable[str] | None


@with_notes
def predict(
    items: Source,
    models: Models = None,
    *,
    settings: ModelSettings = None,
    tier: Tiers = None,
    readings: bool = False,
    **reading: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Score items with phonotactic models: `item`, then a column for each model.

    items     a frame, a file's path, or a list of transcriptions; a frame's index is kept
    models    names such as "bigram:syl", or "gnm" for each of its kind; by default all.
              A subclass of `wordlikeness.models.Model` serves too, and is trained at each call
    settings  such as {"gnm.edge_cost": 1}
    tier      the tiers of hw.tiers, such as "[+syllabic]"; by default it finds its own
    readings  add each item's `transcription`, and its `origin`: given or automatic
    reading   `lexicon`, `features`, `transcription` and the command's other options

    >>> wl.predict(["B L IH1 K", "B N IH1 K"], models=["bigram:unsyl"]).round(2)
            item  bigram:unsyl
    0  B L IH1 K        -13.51
    1  B N IH1 K        -18.13
    """
    return frame_of(*predict_rows(items, models, settings, tier, readings, **reading))


def predict_rows(
    items: Source,
    models: Models,
    settings: ModelSettings,
    tier: Tiers,
    readings: bool,
    **reading: Unpack[ReadingOptions],
) -> tuple[Rows, pd.Index | None]:
    reader = Reader(**reading)
    read = reader.read(items)
    found = run_models(reader.language, read.words, models, settings, tier)
    columns = {"item": read.names, **(read.transcriptions if readings else {}), **found}
    return Rows(list(columns), list(zip(*columns.values(), strict=True))), read.labels


def run_models(
    language: Language,
    words: Sequence[Word],
    models: Models,
    settings: ModelSettings,
    tier: Tiers = None,
) -> dict[str, list[float]]:
    """Each model's predictions. It says what they rest on, and which models do not apply."""
    chosen = _settings_by_family(settings)
    with _naming(models) as names, progress_line() as progress:
        if tiers := as_texts(tier):
            chosen.setdefault("hw", {})["tiers"] = tiers
            if not any(n.startswith("hw.tiers") for n in registry.resolve_names(names, chosen)):
                raise UserError(
                    "Tiers are for the model hw.tiers, which is not among those asked for."
                )
        result = registry.predict(language, words, names, chosen, progress, trained_models())
    for reason in dict.fromkeys(result.left_out.values()):
        left_out = [name for name in result.left_out if result.left_out[name] == reason]
        say(f"Left out: {', '.join(left_out)}. {reason}")
    if not result.predictions:
        raise UserError("None of the models asked for applies to this lexicon and chart.")
    record = result.provenance
    sources = [
        f"{s['name']} ({s['fingerprint'][:12]})" for s in (record["lexicon"], record["chart"]) if s
    ]
    say(f"Wordlikeness {record['version']}, trained on {' and '.join(sources)}.")
    for name, used in record["settings"].items():
        if used:
            say(f"{name}: {', '.join(f'{setting} {value}' for setting, value in used.items())}")
    return result.predictions


@contextmanager
def _naming(models: Models) -> Iterator[list[str]]:
    """The models' names. Within this, a class among them has one too."""
    several = isinstance(models, Iterable) and not isinstance(models, str)
    given: list[Any] = list(models) if several else [models]  # type: ignore[arg-type]
    if any(isinstance(model, Model) for model in given):
        raise UserError(
            "`models` takes a model's class, without (). Put its options in `settings`."
        )
    if classes := [model for model in given if isinstance(model, type)]:
        with drafts_added(classes) as names:
            yield as_texts([names[model] if model in classes else model for model in given])
    else:
        yield as_texts(given if several else models)


def _settings_by_family(settings: ModelSettings) -> dict[str, dict[str, Any]]:
    """From {"gnm.edge_cost": 1}, or from {"gnm": {"edge_cost": 1}}."""
    chosen: dict[str, dict[str, Any]] = {}
    for name, value in as_dict("settings", settings).items():
        family, _, setting = name.rpartition(".")
        if isinstance(value, Mapping):
            chosen.setdefault(name, {}).update({key: as_plain(value[key]) for key in value})
        else:
            chosen.setdefault(family or name, {})[setting] = as_plain(value)
    return chosen
