import pytest

from tests.actors import Person, open_study, small_definition
from tests.needs import on_sqlite


@on_sqlite
@pytest.mark.parametrize("layout", ["trial", "page"])
@pytest.mark.parametrize(
    ("first", "heading"),
    [
        ({}, "Main task"),
        ({"analysed": False}, "Practice"),
        ({"analysed": False, "task": "yes_no"}, "Made-up words"),
        ({"task": "exposure"}, "Made-up words"),
    ],
)
def test_only_a_block_that_gives_results_is_the_main_task(app, session, layout, first, heading):
    blocks = [{"name": "first"} | first, {"name": "test"}]
    open_study(session, small_definition(layout=layout, blocks=blocks))
    assert Person(app).start().page.select("main h1, main h2")[-1].text == heading
