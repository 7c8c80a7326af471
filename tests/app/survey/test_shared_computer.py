import pytest

from tests.actors import Browser, Person, open_study
from tests.needs import on_sqlite

pytestmark = on_sqlite


@pytest.mark.parametrize("finishes", [True, False])
def test_the_next_person_reaches_no_page_of_the_last(app, session, finishes):
    open_study(session, layout="page", participants=4)
    computer = Person(app, query="/next", cookies=True).start()
    first = computer.link
    if finishes:
        assert computer.finish().code
        computer.follow("Next participant")
    else:
        computer.send(1, "4")
        computer.get("/s/words/next")
    assert "I agree to take part" in computer.text
    for _ in ("before the next consents", "after"):
        for path in (first, f"{first}/withdraw"):
            assert computer.get(path).url.endswith("/s/words")
        computer.post(f"{first}/withdraw", {})
        computer.get("/s/words/next").start()
    assert computer.link != first and computer.finish().code

    # In another browser the link is still theirs, and nothing was withdrawn.
    assert "Keep this personal link" in Browser(app).get(first).text
    computer.link = first
    assert computer.row(session).withdrawal is None
    assert finishes or computer.send(2, "4") == 204  # an answer that was still queued


def test_someone_can_go_on_after_closing_the_tab(app, session):
    open_study(session)
    computer = Person(app, query="/next", cookies=True).start()
    assert computer.get("/s/words").follow("Continue where I left off").page.select("form#task")


def test_an_earlier_persons_id_does_not_open_their_personal_link(app, session):
    open_study(session, recruiters=[{"name": "Pool", "parameter": "id"}])
    computer = Person(app, query="/next?id=7", cookies=True).start()
    assert computer.row(session).recruiter_id == "7"
    assert "/p/" in computer.get("/s/words/next?id=7").url
    assert computer.get(computer.link).url.endswith("/s/words")


def test_other_browsers_are_offered_no_handover(app, session):
    open_study(session)
    assert "Next participant" not in Person(app, cookies=True).start().finish().text


def test_starting_from_the_dashboard_signs_the_researcher_out(session, researcher):
    open_study(session)
    assert "--local-network" in researcher.get("/admin/studies/words/in-person").text
    assert "I agree to take part" in researcher.press("Sign out and start on this computer").text
    assert "/sign-in" in researcher.get("/admin/").url
