import os

from tests.needs import on_sqlite
from wordlikeness.db.stored_studies import definition_of, study_named


@on_sqlite
def test_a_file_whose_name_is_not_in_the_locales_encoding_is_imported(command, session, tmp_path):
    file = tmp_path / os.fsdecode("données.csv".encode("latin-1"))
    file.write_text("participant,item,rating\na,blick,2\na,frop,3\n")
    assert command("study", "import", "mine", file).exit_code == 0
    assert definition_of(study_named(session, "mine")).title == "donn\ufffdes"
