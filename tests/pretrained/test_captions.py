"""The shipped model, on sentences written for these tests."""

import math
from itertools import pairwise

import pytest
import torch

import apovae_core
from apovae_core.catalog import named_models
from apovae_core.evaluation.hierarchy import spearman
from apovae_core.explore.opening import read_opening_map
from apovae_core.geometry.spaces import direction_of
from apovae_core.text.content import content_words, words

GIRL = "A little girl in a yellow raincoat is jumping over a puddle."
MAN = "An old man with a white beard is playing the violin in a park."


@pytest.fixture(scope="module")
def opening():
    return read_opening_map(apovae_core.load("captions"))


def test_each_shipped_model_is_under_16_mb_and_has_a_card():
    for folder in named_models().values():
        assert sum(path.stat().st_size for path in folder.iterdir()) < 16e6
        assert (folder / "README.md").is_file()


@pytest.mark.parametrize("sentence", [GIRL, MAN])
def test_a_ray_grows_from_a_few_words_to_its_sentence(opening, sentence):
    ray = apovae_core.ray(opening.model, sentence)["text"].tolist()
    assert len(words(ray[0])) <= 4 and len(set(ray)) >= 5 and ray[-1] == sentence
    assert all(content_words(step) <= content_words(sentence) for step in ray[1:])


def test_branches_differ_keep_their_parents_words_and_lie_deeper(opening):
    parent = "A man is riding a bike."
    branches = apovae_core.branch(opening.model, parent)
    assert branches["text"].nunique() == 4
    assert all(content_words(parent) < content_words(text) for text in branches["text"])
    assert (branches["depth"] > float(opening.model.depth(opening.model.encode([parent])))).all()


def test_a_geodesic_passes_through_shorter_sentences(opening):
    steps = apovae_core.interpolate(opening.model, GIRL, MAN)["text"].tolist()
    assert (steps[0], steps[-1]) == (GIRL, MAN)
    assert len(set(steps)) >= 5 and len(words(steps[4])) < 8


def test_the_map_has_5000_different_sentences(opening):
    assert len(set(opening.texts)) == 5000


def test_a_straight_drag_at_any_angle_grows_and_keeps_to_its_topic(opening):
    model, radii = opening.model, torch.arange(1, 10).double()[:, None] / 10
    for guide in set(opening.guides):
        direction = direction_of(model.encode([guide]))
        stops = model.decode(direction * radii / math.sqrt(model.curvature))
        assert len(set(stops)) >= 5, stops
        assert spearman(range(9), [len(words(stop)) for stop in stops]) > 0.85, stops
        assert all(content_words(a) & content_words(b) for a, b in pairwise(stops[3:])), stops
