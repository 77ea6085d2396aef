import numpy as np
import pandas as pd
import pytest

import apovae_core
from apovae_core.explore.projections import VIEW_TITLES
from apovae_core.figures import picture as picture_module
from apovae_core.figures.colouring import colour_by
from apovae_core.figures.picture import cloud_of, compose


def picture_of(atlas, view, pins=()):
    colouring = colour_by(pd.Series(atlas.lengths, name="length"))
    return compose(view, atlas, np.arange(len(atlas)), colouring, pins)


@pytest.mark.parametrize("view", VIEW_TITLES)
@pytest.mark.parametrize("rows", [[0], [0, 1], [0, 1, 2], [0] * 10])
def test_one_two_three_and_ten_identical_sentences_plot_in_every_view(
    tiny_model, sentences, view, rows
):
    (dots,) = apovae_core.plot(tiny_model, [sentences[row] for row in rows], view=view).data
    assert np.isfinite([dots.x, dots.y]).sum() == 2 * len(rows)


def test_the_matrix_of_distances_is_the_models(atlas):
    cloud = cloud_of(atlas, np.arange(30), ["A dog runs."])
    true = atlas.model.distance(cloud.points[:, None], cloud.points).numpy()
    assert cloud.distances == pytest.approx(true, abs=1e-4)


def test_the_map_keeps_depth_exactly_and_a_random_picture_keeps_nothing(atlas):
    cloud = cloud_of(atlas, np.arange(len(atlas)), [])
    true = cloud.fidelity(cloud.on_map())
    shuffled = cloud.fidelity(np.random.default_rng(0).permutation(cloud.on_map()))
    assert true.depth == pytest.approx(1, abs=1e-3)
    assert abs(shuffled.depth) < 0.3
    assert true.meanings > 3 * shuffled.meanings


@pytest.mark.parametrize("view", ["pca", "tsne"])
def test_a_view_is_seeded_and_says_when_it_shows_a_sample(atlas, view, monkeypatch):
    monkeypatch.setattr(picture_module, "MOST_PROJECTED", 40)
    first, second = (picture_of(atlas, view, ["A dog runs."]) for _ in range(2))
    assert first.places.tolist() == second.places.tolist()
    assert (first.view, len(first.places), len(first.pin_places)) == (view, 40, 1)
    assert first.notes[0] == "A random sample of 40 of the 400 sentences."
    assert [note.split(":")[0] for note in first.notes[1:]] == ["Depth kept", "Neighbours kept"]
