"""A spreadsheet whose column `group` says which group is shown each training word."""

import pytest

from tests.needs import on_sqlite
from wordlikeness.accounts import first_researcher
from wordlikeness.analysis.rehearsal.assumptions import Analysis
from wordlikeness.analysis.rehearsal.stage import Stage
from wordlikeness.db.stored_studies import stored_lists
from wordlikeness.design.group_column import rename_group_column
from wordlikeness.design.study_file import bundled_study, checked_definition
from wordlikeness.results.design_question import find_conditions
from wordlikeness.results.judgements import judgements_of
from wordlikeness.studies.manage import create_study
from wordlikeness.studies.simulation import simulate


def define(labelled):
    fields = bundled_study("artificial-grammar").model_dump() | {"participants": 8}
    for cells in (item["attributes"] for item in fields["items"]):
        cells["group"] = cells["voicing"] if cells["part"] in labelled else ""
    fields["blocks"][0]["only"] = {"part": ["training"], "group": ["{group}"]}
    return checked_definition(fields)


@on_sqlite
@pytest.mark.parametrize("labelled", [["training"], ["training", "test"]])
def test_group_means_the_participants_group(session, researcher, labelled):
    definition = define(labelled)
    study = create_study(session, "words", definition, first_researcher(session))
    simulate(session, study)
    assert find_conditions(judgements_of(session, study)) == ["group", "voicing"]

    answers = researcher.csv("/admin/studies/words/export/responses.csv")
    scores = researcher.csv("/admin/studies/words/scores.csv?by=group")
    assert [row["level"] for row in scores] == ["voiced", "voiceless"]
    for row in scores:
        own = [each["chosen"] for each in answers if each["group"] == row["level"]]
        assert float(row["score"]) == pytest.approx(own.count("yes") / 32)

    stage = Stage(definition, stored_lists(session, study), Analysis(fixed="group * voicing"))
    assert stage.prepare(8) and "item_group" in stage.items


def test_the_renamed_study_gives_each_group_the_same_words():
    renamed = rename_group_column(define(["training"]))
    words = renamed.items_in(renamed.blocks[0], "voiceless")
    assert [item.name for item in words] == ["pamu", "tilo", "funa", "pori"]
    assert renamed.attribute_names == ("part", "voicing", "item_group")
