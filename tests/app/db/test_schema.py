import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from tests.actors import open_study
from wordlikeness.db.engine import writing
from wordlikeness.db.tables import Base


def test_the_migrations_make_the_tables_that_the_code_declares(session):
    context = MigrationContext.configure(session.connection())
    assert compare_metadata(context, Base.metadata) == []


def test_an_error_undoes_the_whole_of_a_nested_write(session):
    study = open_study(session)
    with pytest.raises(ZeroDivisionError), writing(session):
        with writing(session):
            study.declined = 5
        study.declined //= 0
    assert study.declined == 0
