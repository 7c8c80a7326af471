"""What `growth` times pages on: simulated studies of one size, and what else addresses name."""

import itertools
import random
from pathlib import Path
from typing import Any

from flask import Flask
from sqlalchemy import select
from sqlalchemy.orm import Session

import wordlikeness as wl
from tests.actors import Person, run_jobs
from tests.pictures import picture
from tests.sounds import tone, wav
from wordlikeness import accounts
from wordlikeness.analysis.rehearsal.assumptions import Analysis, read_question
from wordlikeness.db.engine import writing
from wordlikeness.db.kept_backups import back_up_now, list_backups
from wordlikeness.db.stored_studies import study_named
from wordlikeness.db.tables import Recording, Researcher, Upload
from wordlikeness.design.definition import Item, StudyDefinition
from wordlikeness.design.drafts import draft_definition
from wordlikeness.export.plans import make_plan
from wordlikeness.modelling.calculations import add_calculation
from wordlikeness.modelling.lexicons import store_lexicon
from wordlikeness.modelling.predictions import predictions_of
from wordlikeness.participants.sound_check import draw_beep_count
from wordlikeness.results.judgements import judgements_of
from wordlikeness.results.regressions import request_offered_fits, request_onset_fit
from wordlikeness.results.rehearsals import request_rehearsal
from wordlikeness.settings import Settings
from wordlikeness.studies.editing import change_study
from wordlikeness.studies.manage import create_study, set_state
from wordlikeness.studies.picture_edits import store_pictures
from wordlikeness.studies.recording_edits import decode_files, store_recordings
from wordlikeness.studies.simulation import simulate

# What stands for each part of an address that varies. A page gets the first that it answers to.
Values = dict[str, Any]

ONSETS = ("B", "K", "S", "M", "B L", "P R", "S T", "F L", "B N", "L B", "Z R", "V L")
VOWELS = ("IY1", "IH1", "EH1", "AE1", "AA1", "UW1")
CONSONANTS = ("P", "T", "K", "B", "D", "G", "F", "S", "M", "N", "Z", "L")
ITEMS_FOR_EACH_PERSON, TRIALS = 5.7, 100  # the first as in a study of 8,000 items and 1,400 people


def make_items(count: int) -> list[Item]:
    words = list(itertools.product(ONSETS, VOWELS, CONSONANTS, ("IH0", "AH0"), CONSONANTS))
    return [
        Item(
            name="".join(filter(str.isalpha, "".join(word))).lower(),
            transcription=" ".join(word),
            attributes={
                "onset": word[0].replace(" ", "").lower(),
                "tail": word[1] + word[2],
                "attestedness": "attested" if word[0] in ONSETS[:8] else "unattested",
                "sonority": str(ONSETS.index(word[0]) % 4),
            },
        )
        for word in random.Random(count).sample(words, count)
    ]


def define_study(items: list[Item], task: str = "likert", **more: Any) -> StudyDefinition:
    people = max(round(len(items) / ITEMS_FOR_EACH_PERSON), 10)
    design = {"kind": "subsets", "trials": min(TRIALS, len(items) // 2)}
    return draft_definition("Words", items, task, design=design, participants=people, **more)


def prepare_results(app: Flask, session: Session, items: list[Item], folder: Path) -> Values:
    """Give the simulated study `rated` a plan, fits and a rehearsal. Its predictions are there."""
    study, owner = study_named(session, "rated"), accounts.first_researcher(session)
    with writing(session):
        study.source = "survey"  # a demonstration has no pages for recruiting and payment
    make_plan(session, study, [Analysis(fixed="attestedness")])
    question = {"fixed": "attestedness", "effect": 1, "participants": [10], "runs": 10}
    request_rehearsal(session, study, read_question(question), None)
    fit, *_ = request_offered_fits(session, study, predictions_of(session, study).frame)
    request_onset_fit(session, study, judgements_of(session, study))
    calculation = add_calculation(session, owner, "Words", items, None)
    predictions_of(session, calculation)
    run_jobs(app)
    words = (folder / "items.csv").read_bytes(), "items.csv"
    with writing(session):
        for number, name in enumerate(("scored.csv", "responses.csv"), 1):
            content = (folder / name).read_bytes()
            session.add(Upload(id=number, owner_id=owner.id, name=name, content=content))
    assert fit.job
    return {
        "slug": "rated",
        "key": fit.job.key,
        "request_id": fit.job.id,
        "calculation_id": calculation.id,
        "lexicon_id": store_lexicon(session, owner, "Words", words, None, {}).id,
        "upload_id": 1,
        "number": 1,
        "token": accounts.new_link(session, Researcher()),
    }


def prepare_others(app: Flask, session: Session, items: list[Item]) -> list[Values]:
    """A study of typed forms, and an open one with sounds and pictures that someone has begun."""
    owner, names = accounts.first_researcher(session), [item.name for item in items]
    simulate(session, create_study(session, "typed", define_study(items, "typed"), owner))
    texts = {"consent": f"![A picture]({names[0]}.png)"}
    definition = define_study(items, audio=True, layout="trial", picture="{item}", texts=texts)
    study = create_study(session, "heard", definition, owner)
    store_pictures(session, study, [(f"{name}.png", picture(size=(8, 8))) for name in names])
    store_recordings(session, study, decode_files([(f"{n}.wav", wav(tone(0.1))) for n in names]))
    set_state(session, study, "open")
    person = Person(app, "heard").consent()
    person.press("Continue", beeps=draw_beep_count(person.row(session))).press("Start")
    first = session.scalars(select(Recording).filter_by(study_id=study.id).limit(1)).one()
    heard = {"slug": "heard", "recording_id": first.id, "version": 1, "number": 1, "place": 0}
    store_recordings(session, study, decode_files([(first.name, wav(tone(0.2)))]))
    store_pictures(session, study, [(f"{names[0]}.png", picture("red", (8, 8)))])
    change_study(session, study, texts=definition.texts.model_copy(update={"question": "Is it?"}))
    back_up_now(session, settings := Settings.from_environment())
    return [
        {"slug": "imported", "label": wl.study("imported").participants()["participant"][0]},
        {"slug": "typed"},
        heard | {"token": person.link.rpartition("/")[2], "name": f"{names[0]}.png"},
        {"name": list_backups(settings)[0].path.name, "filename": "admin.css"},
        {"name": "tutorial.md"},
    ]
