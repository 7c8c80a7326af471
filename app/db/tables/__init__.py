"""Every table. Changing one needs a migration: see docs/architecture.md."""

from wordlikeness.db.tables.accounts import (
    Researcher,
    Secret,
    SentForm,
    SignIn,
    SignInAttempt,
    Upload,
)
from wordlikeness.db.tables.base import Base, now
from wordlikeness.db.tables.jobs import Job, JobRequest, JobState
from wordlikeness.db.tables.modelling import Calculation, StoredLexicon
from wordlikeness.db.tables.participants import (
    Consent,
    Participant,
    Playback,
    Preview,
    Removal,
    Response,
    Slot,
    TimeProblem,
)
from wordlikeness.db.tables.pictures import ReplacedPicture
from wordlikeness.db.tables.recruiting import BonusPayment, ProlificStudy, ProlificToken, SonaCredit
from wordlikeness.db.tables.studies import (
    PastVersion,
    Picture,
    Pilot,
    Plan,
    Recording,
    Regression,
    ReplacedRecording,
    Share,
    Source,
    StoredTrial,
    Study,
    StudyState,
)

__all__ = [
    "Base",
    "BonusPayment",
    "Calculation",
    "Consent",
    "Job",
    "JobRequest",
    "JobState",
    "Participant",
    "PastVersion",
    "Picture",
    "Pilot",
    "Plan",
    "Playback",
    "Preview",
    "ProlificStudy",
    "ProlificToken",
    "Recording",
    "Regression",
    "Removal",
    "ReplacedPicture",
    "ReplacedRecording",
    "Researcher",
    "Response",
    "Secret",
    "SentForm",
    "Share",
    "SignIn",
    "SignInAttempt",
    "Slot",
    "SonaCredit",
    "Source",
    "StoredLexicon",
    "StoredTrial",
    "Study",
    "StudyState",
    "TimeProblem",
    "Upload",
    "now",
]
