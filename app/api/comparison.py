"""`wl.compare`."""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from wordlikeness.analysis.comparison import compare_models
from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.prediction import Models, ModelSettings, Tiers, run_models
from wordlikeness.api.progress import progress_line
from wordlikeness.api.reading import Reader, ReadingOptions
from wordlikeness.api.responses import MissingCodes, missing_codes_of
from wordlikeness.api.sources import Source, as_texts
from wordlikeness.models.errors import UserError
from wordlikeness.readers.items import column_of, items_frame, read_items
from wordlikeness.readers.missing_codes import numbers_without_codes
from wordlikeness.readers.words import MAX_WORDS


@with_notes
def compare(
    items: Source,
    human: str,
    models: Models = None,
    *,
    by: str | None = None,
    cluster: str | Iterable[str] | None = None,
    without: str | None = None,
    missing: MissingCodes = None,
    settings: ModelSettings = None,
    tier: Tiers = None,
    **reading: Unpack[ReadingOptions],
) -> pd.DataFrame:
    """Correlate human scores with each model's predictions: a row for each model and subset.

    human    the items' column of scores
    by       a column, within each of whose levels they are also correlated
    cluster  columns whose items are not independent; by default onset and tail
    without  a column whose contribution is taken out of the predictions
    missing  the codes for no score, such as [999], or [] for none; by default a guess

    The rest is as for `predict`.

    >>> table = wl.compare(items, human="score", models=["bigram:syl"], by="attestedness")
    >>> table[["model", "subset", "n"]]
            model      subset   n
    0  bigram:syl    attested  36
    1  bigram:syl    marginal  24
    2  bigram:syl  unattested  36
    3  bigram:syl     overall  96
    """
    scored = ScoredItems(items, human, missing, reading)
    by, without = (name and scored.column(name) for name in (by, without))
    clusters = [scored.column(name) for name in as_texts(cluster)]
    predictions = scored.predict(models, settings, tier)
    with progress_line("Correlating"):
        found = compare_models(
            scored.scores,
            predictions,
            scored.items,
            by=by,
            clusters=clusters or None,
            without=without,
        )
    say(*found.notes, *(f"{subset}: {text}" for subset, text in found.generalises.items()))
    return found.table


class ScoredItems:
    """Items with a column of human scores, as the frames that `analysis` takes."""

    @progress_line("Reading the items")
    def __init__(
        self, items: Source, human: str, missing: MissingCodes, reading: ReadingOptions
    ) -> None:
        self.reader = Reader(**reading)
        self.listed, self.words, _ = self.reader.read(items)
        table = self.listed.table
        # Read again, to refuse a repeated name.
        self.items = items_frame(read_items(table, self.listed.columns, most=MAX_WORDS))
        codes = missing_codes_of(missing)
        numbers, notes = numbers_without_codes(table, table.column(str(human)), codes)
        say(*notes)
        self.scores = self.items[["item"]].assign(score=numbers)
        if self.scores["score"].isna().all():
            raise UserError(f"{table.name}, column “{human}”: it has no numbers.")

    def column(self, heading: str) -> str:
        return column_of(self.items, self.listed.table, self.listed.columns, str(heading))

    def predict(self, models: Models, settings: ModelSettings, tier: Tiers = None) -> pd.DataFrame:
        found = run_models(self.reader.language, self.words, models, settings, tier)
        return self.items[["item"]].assign(**found)
