"""The audit of a study's items or the calculator's, made once for each change of them."""

import threading
from collections import Counter
from typing import NamedTuple

from cachetools import LRUCache, cached

from wordlikeness.modelling.setup import Modelling
from wordlikeness.models.phonology.lexicon import Word
from wordlikeness.stimuli import audit


class Audit(NamedTuple):
    findings: list[audit.Finding]
    shortcomings: list[str]
    uses: dict[tuple[str, str], Counter[Word]]  # of the tails, if the items share some


@cached(
    LRUCache(4),
    key=lambda modelling, scale: (modelling.fingerprint, scale),
    condition=threading.Condition(),
)
def audit_of(modelling: Modelling, scale: str) -> Audit:
    findings = audit.audit_items(modelling.items, modelling.words, modelling.language, scale)
    uses = audit.count_tail_uses(findings) if audit.shares_tails(findings) else {}
    return Audit(findings, audit.list_shortcomings(findings), uses)
