"""The hierarchy figures, on rays whose answers are known."""

import numpy as np
import pytest

from apovae_core.evaluation import hierarchy
from apovae_core.evaluation.hierarchy import (
    entailment_figures,
    hierarchy_figures,
    ray_figures,
    ray_sources,
)
from apovae_core.explore.correlation import spearman
from apovae_core.progress import silent

SOURCE = "Young brown dogs chase red balls across lawns."
PERFECT = [" ".join(SOURCE.split()[:count]) for count in range(1, 9)]


def test_a_perfect_ray():
    expected = dict(growth=1, distinct=8, faithful=1, recall=1, exact=1, broken=0)
    assert ray_figures([SOURCE], [PERFECT]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({4: "Young cats chase mice"}, dict(faithful=0.5, recall=1)),
        ({4: "There is something."}, dict(faithful=0)),
        ({3: "Cats sleep soundly", 5: "Cats sleep soundly all day"}, dict(faithful=1)),
        ({8: "The young dogs chase the balls and the cats."}, dict(recall=4 / 7, exact=0)),
        ({8: "Brown young dogs chase red balls across lawns."}, dict(recall=1, exact=0)),
        ({8: "young, brown DOGS chase red balls across lawns"}, dict(exact=1)),
        ({1: "", 2: "...", 3: "Dogs chase the."}, dict(broken=3 / 8)),
        ({1: PERFECT[1], 3: PERFECT[1]}, dict(distinct=6)),
    ],
    ids=["false", "vague", "step 4 alone", "lost", "order", "case", "dangling", "repeats"],
)
def test_a_flaw_shows_in_its_figure(changes, expected):
    figures = ray_figures([SOURCE], [[changes.get(k, s) for k, s in enumerate(PERFECT, 1)]])
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_figures_are_means_over_rays_and_a_still_ray_has_no_growth():
    figures = ray_figures([SOURCE] * 4, [PERFECT, PERFECT, PERFECT[::-1], [SOURCE] * 8])
    assert (figures["growth"], figures["distinct"]) == pytest.approx((1 / 4, 25 / 4))
    assert figures["exact"] == 3 / 4


def test_spearman_goes_by_rank_and_needs_variation():
    assert spearman([1, 2, 3, 4], [1, 1000, 10, 10_000]) == pytest.approx(0.8)
    assert spearman([1, 2], [5, 5]) is None


def test_rays_start_from_sentences_of_8_to_26_words():
    assert sorted(ray_sources(["word, " * count for count in (7, 8, 26, 27)])) == [1, 2]


def test_a_large_file_gets_the_same_sample_of_rays_every_time():
    chosen = ray_sources([SOURCE] * 1500)
    assert len(set(chosen)) == hierarchy.MOST_RAYS
    assert chosen == ray_sources([SOURCE] * 1500)


def test_leak_is_high_only_where_direction_tells_length():
    directions = np.random.default_rng(0).normal(size=(300, 4))
    lengths = (20 + 5 * directions[:, 0]).round().tolist()
    assert hierarchy._leak(directions, lengths) > 0.95
    assert hierarchy._leak(directions[:, 1:], lengths) < 0.05


def test_a_trained_tree_has_a_hierarchy(tiny_model, sentences):
    figures = hierarchy_figures(tiny_model, sentences[:60], silent)
    assert min(figures["order"], figures["faithful"], figures["recall"]) > 0.9
    assert figures["growth"] > 0.6 and figures["broken"] < 0.1


def test_one_short_sentence_has_no_figures(tiny_model):
    figures = hierarchy_figures(tiny_model, ["A dog runs."], silent)
    names = "order growth distinct faithful recall exact broken leak".split()
    assert figures == dict.fromkeys(names)


def test_entailments_are_judged_by_depth_by_length_and_where_lengths_are_equal(tiny_model):
    pairs = [
        ("A tall dog runs in the park.", "A dog runs."),
        ("A dog runs.", "A dog runs in the park."),
        ("farmer storm band", "a the a"),
        ("dog cat", "cat dog"),
    ]
    assert entailment_figures(tiny_model, pairs) == {
        "pairs": 4,
        "longer": 0.5,
        "deeper": 0.625,
        "equal_pairs": 2,
        "deeper_if_equal": 0.75,
    }
