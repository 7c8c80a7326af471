"""A stored study's balance report."""

import threading

from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of, stored_lists
from wordlikeness.db.tables import Study
from wordlikeness.design.balance import balance_report


@cached(
    LRUCache(64),
    key=lambda session, study, block=None: (study.id, study.created_at, study.fingerprint, block),
    condition=threading.Condition(),
)
def report_balance(session: Session, study: Study, block: str | None = None) -> list[str]:
    """Counted once for each definition: the lists change only when it does."""
    definition = definition_of(study)
    only_block = definition.block_named(block) if block else None
    return balance_report(definition, stored_lists(session, study), only_block)
