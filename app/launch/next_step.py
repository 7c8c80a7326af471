"""Where a study stands, and the one thing to do next."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy.orm import Session

from wordlikeness.db.stored_studies import definition_of, main_study_of
from wordlikeness.db.tables import Source, Study, StudyState
from wordlikeness.design.consent import find_consent_fault
from wordlikeness.launch.design import check_exits
from wordlikeness.models.errors import UserError
from wordlikeness.participants.progress import count_places
from wordlikeness.recruiting.payment import count_awaiting_approval
from wordlikeness.recruiting.prolific.statuses import find_link
from wordlikeness.results.rehearsals import find_last_rehearsal
from wordlikeness.studies.recordings import MissingFiles, require_media

UNCOLLECTED = {
    "scores": "The scores are uploaded.",
    "responses": "The responses are uploaded.",
    "demonstration": "Simulated participants have answered.",
}


@dataclass(frozen=True)
class Situation:
    """All that the next step depends on. A fault is a sentence, or empty if there is none."""

    source: Source = "survey"
    state: StudyState = "draft"
    is_pilot: bool = False
    files_fault: str = ""
    files: str = "recordings"  # or "pictures": those with the fault
    consent_fault: str = ""
    exits_fault: str = ""
    rehearsed: bool = False  # with the design as it now is
    counted: int = 0
    wanted: int = 0
    unpaid: int = 0  # those who await approval at Prolific
    suits_models: bool = True  # some block gives scores that a model can predict
    seen: Collection[str] = ()  # the pages of results that the researcher has read

    @property
    def has_ended(self) -> bool:
        """Whether the answers are all in, so that results read now need not be read again."""
        if self.source != "survey" or self.is_pilot:
            return True
        if self.state == "closed":
            return self.counted > 0
        return self.state != "draft" and self.counted >= self.wanted


class Step(NamedTuple):
    stage: str  # a section of the study's menu
    standing: str
    advice: str
    label: str
    page: str  # the name of the dashboard's page where it is done


def read_situation(session: Session, study: Study, seen: Collection[str] = ()) -> Situation:
    definition = definition_of(study)
    suits_models = any(
        not block.task.explain_no_models(has_key=bool(block.correct))
        for block in definition.analysed_blocks
    )
    now = Situation(study.source, study.state, suits_models=suits_models, seen=seen)
    if study.source != "survey":
        return now
    counted, wanted = count_places(session, study)
    is_pilot = main_study_of(session, study) is not None
    now = replace(now, is_pilot=is_pilot, counted=counted, wanted=wanted)
    if now.has_ended and find_link(session, study):  # without a link, statuses may be old
        return replace(now, unpaid=count_awaiting_approval(session, study))
    if study.state != "draft":
        return now
    files_fault, files = "", "recordings"
    try:
        require_media(session, study, definition)
    except UserError as error:
        files_fault = str(error)
        files = error.kind if isinstance(error, MissingFiles) else files
    exits = check_exits(definition)
    last = find_last_rehearsal(session, study)
    return replace(
        now,
        files_fault=files_fault,
        files=files,
        consent_fault=find_consent_fault(definition.texts.consent),
        exits_fault=exits.message if exits.outcome == "failed" else "",
        rehearsed=last is not None and last.result is not None and not last.outdated,
    )


def choose_next_step(now: Situation) -> Step:
    if now.has_ended:
        return _analyse(now)
    return _prepare(now) if now.state == "draft" else _collect(now)


def _analyse(now: Situation) -> Step:
    if now.source != "survey":
        standing = UNCOLLECTED[now.source]
    elif now.is_pilot:
        standing = "This pilot was set aside, and takes no newcomers."
    elif now.state == "closed":
        standing = "The study is closed."
    else:
        standing = "Every place is filled, so you can close the study."
    if now.unpaid:
        advice = f"Pay those who finished. Awaiting approval at Prolific: {now.unpaid:,}."
        return Step("Recruit", standing, advice, "Pay people", "recruiters")
    if now.source != "scores" and "scores" not in now.seen:
        advice = "Read the scores. From there, go on to the models and to publishing."
        return Step("Results", standing, advice, "See the results", "scores")
    if now.suits_models and "comparison" not in now.seen:
        advice = "See which phonotactic model predicts the scores best."
        return Step("Models", standing, advice, "Compare the models", "comparison")
    advice = "Take the data set, with its codebook and a draft of the methods."
    return Step("Publish", standing, advice, "Go to Downloads", "export")


def _prepare(now: Situation) -> Step:
    standing = "This is a draft: nobody can take part yet."
    if now.files_fault:
        return Step("Items", standing, now.files_fault, f"Upload the {now.files}", now.files)
    if now.consent_fault:
        return Step("Design", standing, now.consent_fault, "Write the consent text", "texts")
    if now.exits_fault:
        return Step("Recruit", standing, now.exits_fault, "Complete the exits", "recruiters")
    if not now.rehearsed:
        advice = "Simulate it to see how many participants you need. If you know, just open it."
        return Step("Rehearse", standing, advice, "Rehearse the study", "rehearsal")
    advice = "Check that the server and the survey work, and then open the study."
    return Step("Recruit", standing, advice, "Check that it is ready", "launch")


def _collect(now: Situation) -> Step:
    if now.state == "closed":
        standing, advice = "The study is closed, and nobody is counted.", "Open it again."
        return Step("Recruit", standing, advice, "Go to Progress", "progress")
    if now.state == "paused":
        advice = "Open it again to fill the remaining places, or close it."
        return Step("Recruit", "The study is paused.", advice, "Go to Progress", "progress")
    advice = "Send people to it, by its link or through your recruiter."
    if now.counted:
        advice += " If nobody else is coming, close it: the results do not need every place filled."
    return Step(
        "Recruit", "The study is collecting answers.", advice, "Watch the places fill", "progress"
    )
