"""Whether a study finds what Daland et al. (2011, §2.5) found, by the regressions shown unasked."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from wordlikeness.analysis.intervals import ALPHA
from wordlikeness.analysis.regression.specification import Coefficient, Specification
from wordlikeness.design.attributes import attestedness_class
from wordlikeness.results.judgements import Judgements
from wordlikeness.results.regressions import Fit, list_paper_questions

SONORITY = "Among unattested onsets, the more sonority rises, the better the word is judged."


class Finding(NamedTuple):
    claim: str
    coefficient: Coefficient  # positive, if the claim holds

    @property
    def verdict(self) -> str:
        if not self.coefficient.p < ALPHA:
            return "not shown"
        return "found" if self.coefficient.estimate > 0 else "the opposite"


def list_findings(judgements: Judgements, fits: Sequence[Fit]) -> list[Finding]:
    """The paper's claims that these data test. None while a fit is missing or out of date."""
    titles = [question.title for question in list_paper_questions(judgements)]
    findings: list[Finding] = []
    for fit in fits:
        if fit.id is not None or fit.specification.title not in titles:
            continue
        if fit.result is None or fit.outdated:
            return []
        effects = [row for row in fit.result.coefficients if row.kind == "effect"]
        claims = _state_claims(fit.specification, effects)
        if len(claims) == len(effects):
            findings += map(Finding, claims, effects)
    return findings


def _state_claims(specification: Specification, effects: Sequence[Coefficient]) -> list[str]:
    if specification.levels:
        (levels,) = specification.levels.values()
        return [
            f"Words with {higher} onsets are judged better than words with {lower} ones."
            for lower, higher in pairwise(map(attestedness_class, levels))
        ]
    # Sonority in words, such as “rise” and “fall”, has coefficients with no set direction.
    return [SONORITY for effect in effects if effect.term == specification.fixed]
