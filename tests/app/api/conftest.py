"""One demonstration study, whose simulated data every test of the Python interface shares."""

import pytest
from click.testing import CliRunner

import wordlikeness as wl
from tests.server import environment_for
from wordlikeness.cli import main
from wordlikeness.settings import Settings


@pytest.fixture(scope="session")
def trial_environment(tmp_path_factory):
    environment = environment_for(Settings(tmp_path_factory.mktemp("trial")))
    for line in ("study create trial --from daland2011-likert", "study simulate trial"):
        assert CliRunner().invoke(main, line, env=environment).exit_code == 0
    return environment


@pytest.fixture
def trial(trial_environment, monkeypatch, tmp_path):
    for name, value in trial_environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return wl.study("trial")


@pytest.fixture
def items(trial):
    return trial.items().merge(trial.scores()[["item", "score"]])


@pytest.fixture
def responses(trial):
    return trial.responses()
