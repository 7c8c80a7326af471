"""`wl.learn`. This module loads no pandas, so that the command starts quickly."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, Unpack

from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.prediction import Tiers
from wordlikeness.api.progress import progress_line
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.sources import Source, as_plain, as_texts, load
from wordlikeness.csv_text import Rows, frame_of
from wordlikeness.design.definition import nfc
from wordlikeness.model_cache import trained_models
from wordlikeness.models.cache import cache_key
from wordlikeness.models.errors import UserError
from wordlikeness.models.families.learner.model import WITH_TIERS, PhonotacticLearner
from wordlikeness.models.families.learner.settings import Settings, parse_accuracy
from wordlikeness.readers.constraints import read_constraints

if TYPE_CHECKING:
    import pandas as pd

SIZE = 100  # a grammar to read, where the models' is the paper's largest


@with_notes
def learn(
    *,
    size: int = SIZE,
    longest: int = Settings.longest,
    accuracy: float | Sequence[float] | str = Settings.accuracy,
    complements: bool = Settings.complements,
    variance: float = Settings.variance,
    generality: str = Settings.generality,
    unsyllabified: bool = False,
    constraints: Source | None = None,
    tier: Tiers = None,
    find_tiers: bool = False,
    items: Source | None = None,
    **reading: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Run the Phonotactic Learner (Hayes & Wilson 2008): a row for each constraint.

    size           how many constraints to learn
    longest        the most classes in a constraint
    accuracy       the thresholds for O/E, in turn
    complements    allow one complement class in a constraint
    variance       of the prior on each weight
    generality     what a class's size is: "segments", "boundary" or "tokens"
    unsyllabified  do not tell codas from onsets
    constraints    fit only the weights of these: a list, a file, or a grammar from `learn`
    tier           also learn constraints on these tiers, such as "[+syllabic]"
    find_tiers     the same, on tiers that are found in the lexicon
    items          give their harmonies and violations, in place of the grammar
    reading        `lexicon`, `features` and the command's other options

    >>> grammar = wl.learn(size=3, lexicon=["P AA1 T", "T AA1 P", "K IY1 T", "P IY1 K"] * 20)
    >>> list(grammar.columns)
    ['number', 'constraint', 'weight', 'observed', 'expected', 'segments']
    """
    rows, labels = learn_rows(
        size=size,
        longest=longest,
        accuracy=accuracy,
        complements=complements,
        variance=variance,
        generality=generality,
        unsyllabified=unsyllabified,
        constraints=constraints,
        tier=tier,
        find_tiers=find_tiers,
        items=items,
        **reading,
    )
    return frame_of(rows, labels)


def learn_rows(
    unsyllabified: bool,
    constraints: Source | None,
    tier: Tiers,
    find_tiers: bool,
    items: Source | None,
    **options: Any,
) -> tuple[Rows, pd.Index | None]:
    """`options` are the learner's `Settings`, and `ReadingOptions`."""
    own = [field.name for field in fields(Settings) if field.name in options]
    settings = {name: as_plain(options.pop(name)) for name in own}
    if isinstance(settings["accuracy"], str):
        settings["accuracy"] = parse_accuracy(settings["accuracy"])
    reader = Reader(**options)
    language = reader.language
    read = None if items is None else reader.read(items)
    if not (unsyllabified or language.has_vowels):
        say("The lexicon has no vowels, so it is not syllabified.")
    given, tiers = _read_constraints(constraints), as_texts(tier)
    if sum(map(bool, (given, tiers, find_tiers))) > 1:
        raise UserError("Give constraints, give tiers or have tiers found, but only one of these.")
    variant = (
        WITH_TIERS if tiers or find_tiers else "hw.given" if given else f"hw{settings['size']}"
    )
    settings |= {"constraints": given, "tiers": tiers}
    syllabified = language.has_vowels and not unsyllabified
    learner = PhonotacticLearner(syllabified=syllabified, variants=[variant], **settings)
    cache, key = trained_models(), cache_key(learner, language, settings)
    if not cache.restore(key, learner, language):
        with progress_line() as progress:
            cache.store(key, learner.fit(language, progress))
    grammar, found = learner.grammar_of(variant)
    if variant == WITH_TIERS:
        say(f"Tiers with constraints: {'; '.join(grammar.projections) or 'none'}.")
    elif not given and found < settings["size"]:
        say(f"The learner stopped at {found} constraints: no other was accurate enough.")
    table = grammar.violation_table(read.names, read.words) if read else grammar.table()
    return Rows(table.columns, table.rows), read.labels if read else None


def _read_constraints(source: Source | None) -> list[str]:
    if source is None:
        return []
    if isinstance(source, str | os.PathLike) or hasattr(source, "columns"):
        return read_constraints(*load(source, "constraints").file)
    return [nfc(str(constraint)) for constraint in source]
