"""The job worker's entry point. Its chores are listed here, above the packages that have them."""

import sys
from functools import partial

from wordlikeness.db.kept_backups import keep_backups
from wordlikeness.db.uploads import erase_abandoned_uploads
from wordlikeness.jobs.queue import forget_unrequested_jobs, recover_jobs
from wordlikeness.jobs.worker import Chore, supervise
from wordlikeness.recruiting.prolific.statuses import keep_in_step
from wordlikeness.recruiting.sona import grant_credits
from wordlikeness.settings import Settings
from wordlikeness.studies.pieces import erase_abandoned_studies


def list_chores(settings: Settings) -> list[Chore]:
    return [
        Chore(recover_jobs, every_seconds=2),
        Chore(forget_unrequested_jobs, every_seconds=600),
        Chore(erase_abandoned_uploads, every_seconds=600),
        Chore(erase_abandoned_studies, every_seconds=600),
        Chore(partial(keep_backups, settings=settings), every_seconds=5),
        Chore(keep_in_step, every_seconds=10),
        Chore(grant_credits, every_seconds=10),
    ]


if __name__ == "__main__":
    configured = Settings.from_environment()
    supervise(configured, int(sys.argv[1]), list_chores(configured))
