import pytest
from sqlalchemy import select

from tests.actors import Researcher, rows_of, run_jobs
from tests.needs import ROOT, on_sqlite
from wordlikeness.db.tables import Base

PAGE = "/admin/studies/trial/rehearsal"
STUDIES = ROOT / "tests/data/studies"
REHEARSE = ("study", "rehearse", "trial", "--runs", 10)
ASKED = ("--fixed", "attestedness", "--effect", 1.5, "--participants", 6, "--participants", 12)


def read_everything(session):
    session.rollback()
    return {name: session.execute(select(t)).all() for name, t in Base.metadata.tables.items()}


def test_the_page_and_the_command_agree_and_the_command_stores_nothing(
    researcher, command, session, app
):
    command("study", "create", "trial", "--from", "daland2011-likert")
    before = read_everything(session)
    ran = command(*REHEARSE, *ASKED, "--item-sd", 0.5)
    assert read_everything(session) == before
    assert [row["participants"] for row in rows_of(ran.stdout)] == ["6", "12"]
    assert "items 0.5" in ran.stderr and "Simulated" in ran.stderr

    fields = {"fixed": "attestedness", "effect": 1.5, "sizes": "12, 6", "item_sd": 0.5, "runs": 10}
    assert "Waiting" in researcher.get(PAGE).press("Rehearse", **fields).text
    run_jobs(app)
    page = researcher.get(PAGE).page
    assert "smallest number tried that reaches 80% is 6" in researcher.text
    assert researcher.form("Rehearse")[1]["item_sd"] == ["0.5"]
    assert researcher.follow("CSV").response.text == ran.stdout
    svg = researcher.get(page.select_one(".plot img")["src"]).response.text
    assert all(
        word in svg for word in ("Simulated data", "Power", "Reliability", "Minutes", "Cost")
    )
    after = read_everything(session)
    assert {name for name in after if after[name] != before[name]} == {"job", "job_request"}


@on_sqlite
def test_a_mistake_comes_back_at_once_with_what_was_typed(researcher, command, app):
    command("study", "create", "trial", "--from", "daland2011-likert")
    researcher.get(PAGE).press("Rehearse", fixed="colour", effect=0.4)
    assert researcher.status == 400 and "no column “colour”" in researcher.text
    assert researcher.form("Rehearse")[1]["fixed"] == ["colour"]
    assert researcher.get(f"{PAGE}.csv").status == 404
    assert Researcher(app, "other").get(PAGE).status == 404


@on_sqlite
def test_a_pilot_gives_the_variation_that_is_not_stated(command):
    for slug in ("trial", "early"):
        command("study", "create", slug, "--from", "daland2011-likert")
    assert "at least 3" in command(*REHEARSE, *ASKED, "--pilot", "early").stderr
    command("study", "simulate", "early")
    said = command(*REHEARSE, *ASKED, "--pilot", "early", "--slope-sd", 0.77).stderr
    assert "20 participants of early (simulated), except" in said and "participants 0.77" in said
    # A demonstration's leniency has an SD of 0.5 against noise of 1.2, before rounding.
    assert 0.25 < float(said.split("are: participants ")[1].split(",")[0]) < 0.5


@on_sqlite
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("artificial-grammar", ["--fixed", "voicing * group"]),
        ("slider", ["--fixed", "harmonic"]),
        ("magnitude", ["--fixed", "violates", "--block", "test"]),
        ("wug", ["--fixed", "position", "--block", "choice"]),
        ("syllable-count", ["--fixed", "sonority"]),
    ],
)
def test_blocks_and_groups_are_rehearsed(name, options, command):
    command("study", "create", "trial", "--from", STUDIES / f"{name}.toml")
    ran = command(*REHEARSE, "--effect", 1, "--participants", 24, *options)
    assert ran.exit_code == 0, ran.stderr
    (row,) = rows_of(ran.stdout)
    assert float(row["low"]) <= float(row["power"]) <= float(row["high"]) and int(row["failed"]) < 5


@on_sqlite
@pytest.mark.parametrize(
    ("source", "fixed"),
    [
        ("daland2011-pairs", "attestedness"),
        (STUDIES / "artificial-grammar.toml", "voicing"),
        (STUDIES / "magnitude.toml", "violates"),
    ],
)
def test_any_task_can_be_its_own_pilot_and_no_other_kind_can(source, fixed, command):
    for slug, own in [("trial", source), ("other", STUDIES / "slider.toml")]:
        command("study", "create", slug, "--from", own)
        command("study", "simulate", slug)
    asked = (*REHEARSE, "--fixed", fixed, "--effect", 1, "--participants", 8, "--pilot")
    assert "participants of trial (simulated)" in command(*asked, "trial").stderr
    assert "another kind of task" in command(*asked, "other").stderr


@on_sqlite
def test_a_background_answer_is_dealt_out_and_a_subset_is_kept(command):
    command("study", "create", "trial", "--from", "daland2011-likert")
    asked = ("--fixed", "sonority * proficiency", "--only", "attestedness=unattested")
    ran = command(*REHEARSE, *asked, "--effect", 2, "--participants", 12)
    assert "one SD (" in ran.stderr and "proficiency “native” rather than “high”" in ran.stderr
    assert float(rows_of(ran.stdout)[0]["power"]) == 1
