"""The models' settings as release 0.1.0 stored them."""

import pytest
import sqlalchemy as sa
from alembic import command
from sqlalchemy.orm import Session

from wordlikeness.db.engine import connect
from wordlikeness.db.migrate import alembic_config, migrate
from wordlikeness.db.tables import Calculation, now

AS_SHOWN = {
    "size": 400,
    "longest": 3,
    "accuracy": [0.001, 0.01, 0.1, 0.2, 0.3],
    "complements": False,
    "variance": 1.0,
    "generality": "segments",
}


OTHERS = {"mapping": {"g": "ɡ"}, "settings": {"gnm": {"edge_cost": 1.0}}}


@pytest.fixture
def upgraded(settings):
    def upgrade(options):
        engine = connect(settings)
        with engine.begin() as connection:
            command.upgrade(alembic_config(connection), "0001")
            tables = sa.MetaData()
            tables.reflect(connection)
            researcher = {"name": "a", "password_hash": "", "sign_in_key": ""}
            connection.execute(tables.tables["researcher"].insert(), researcher)
            words = {"name": "", "items": [], "model_options": options, "created_at": now()}
            connection.execute(tables.tables["calculation"].insert(), words | {"owner_id": 1})
        migrate(engine)
        with Session(engine) as session:
            found = session.get_one(Calculation, 1).model_options
        engine.dispose()
        return found

    return upgrade


def test_learner_settings_that_were_never_touched_follow_the_defaults(upgraded):
    assert upgraded(OTHERS | {"learner": AS_SHOWN, "constraints": []}) == OTHERS


def test_learner_settings_that_were_changed_all_stay(upgraded):
    learner = AS_SHOWN | {"size": 120}
    options = upgraded(OTHERS | {"learner": learner, "constraints": ["*#NG"]})
    assert options["settings"] == OTHERS["settings"] | {"hw": learner | {"constraints": ["*#NG"]}}
    assert options.keys() == OTHERS.keys()
