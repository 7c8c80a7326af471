"""`wl.rehearse`."""

from collections.abc import Iterable
from numbers import Real
from typing import TypedDict, Unpack

import pandas as pd

from wordlikeness.analysis.rehearsal.assumptions import read_question
from wordlikeness.api.messages import say, with_notes
from wordlikeness.api.progress import progress_line
from wordlikeness.api.responses import Values, values_by_column
from wordlikeness.api.sources import check_keywords
from wordlikeness.api.studies import Study
from wordlikeness.api.studies import study as open_study
from wordlikeness.db.stored_studies import study_named
from wordlikeness.results.rehearsals import rehearse_study


class Assumptions(TypedDict, total=False):
    """Each is the option of that name of `study rehearse`."""

    block: str | None
    method: str | None
    term: str | None
    participant_sd: float | None
    item_sd: float | None
    cluster_sd: float | None
    slope_sd: float | None
    item_slope_sd: float | None
    baseline: float | None
    residual_sd: float | None
    minutes: float | None
    hourly_pay: float | None
    fee: float | None
    runs: int | None
    seed: int | None


@with_notes
def rehearse(
    study: Study | str,
    *,
    fixed: str,
    effect: float,
    participants: int | Iterable[int] = (),
    only: Values | None = None,
    pilot: str | None = None,
    **assumptions: Unpack[Assumptions],
) -> pd.DataFrame:
    """Simulate people on a study's lists: for each number of them, how often an effect is found.

    study         a stored study, or its short name. Nothing in it changes
    fixed         the predictors, as for `regress`
    effect        in residual SDs, or logits for choices
    participants  the numbers to try; by default it looks for the one that reaches 80%
    only          for a column, the values to keep
    pilot         the short name of a study whose answers give the variation
    assumptions   `item_sd`, `runs` and the other options of `study rehearse`

    >>> wl.rehearse("trial", fixed="attestedness", effect=3, participants=8, runs=10)["power"][0]
    np.float64(1.0)
    """
    check_keywords(assumptions, Assumptions.__annotations__)
    sizes = [participants] if isinstance(participants, Real) else participants
    asked = {"fixed": fixed, "effect": effect, "participants": sizes}
    question = read_question({**asked, "only": values_by_column("only", only), **assumptions})
    found = open_study(study) if isinstance(study, str) else study
    with found._opened() as (session, stored), progress_line() as progress:
        source = study_named(session, pilot) if pilot else None
        rehearsal = rehearse_study(session, stored, question, source, progress)
    say(f"Simulated studies, each analysed as {rehearsal.formula}")
    say(*rehearsal.notes, rehearsal.verdict)
    return rehearsal.table.assign(simulated="yes")
