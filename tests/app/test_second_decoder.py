"""A crowd's points, shared with another process."""

import psutil
import pytest

import apovae_core
from apovae.app.second_decoder import SecondDecoder
from apovae_core.explore.opening import read_opening_map


@pytest.fixture
def second():
    made = SecondDecoder()
    yield made
    if made._process:
        made._process.shutdown()


def test_half_is_sent_away_once_that_can_be_and_the_texts_stay_the_same(second, monkeypatch):
    model, sizes = apovae_core.load("captions"), []
    z = read_opening_map(model).points(list(range(9)))
    alone, decode = model.decode(z), model.decode
    monkeypatch.setattr(model, "decode", lambda z: sizes.append(len(z)) or decode(z))
    assert second.share(model, z[:2]) == alone[:2] and second._process is None
    assert second.share(model, z) == alone
    second._loads[model._folder].result(120)
    assert second.share(model, z) == alone
    assert sizes == [2, 9, 4]

    (pid,) = second._process._processes
    psutil.Process(pid).kill()
    assert second.share(model, z) == second.share(model, z) == alone


def test_a_users_own_model_stays_in_the_server(second, atlas):
    z = atlas.points(list(range(20)))
    assert second.share(atlas.model, z) == atlas.model.decode(z) and second._process is None
