import pytest

from tests.stand_ins import ProlificStandIn, SonaStandIn
from wordlikeness.recruiting.prolific import api


def serve(stand_in, monkeypatch):
    for name, value in stand_in.environment.items():
        monkeypatch.setenv(name, value)
    with stand_in:
        yield stand_in


@pytest.fixture
def prolific(monkeypatch):
    monkeypatch.setattr(api, "RETRY_WAITS", (0, 0, 0, 0))
    yield from serve(ProlificStandIn(), monkeypatch)


@pytest.fixture
def sona(monkeypatch):
    yield from serve(SonaStandIn(), monkeypatch)
