import numpy as np
import pytest

from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.coverage import coverage
from apovae_core.explore.finding import Relatives, best, likeness, with_words

TEXTS = ["A man runs.", "A WOMAN runs (fast).", "Many dogs sleep.", "小猫在睡觉。"]


@pytest.mark.parametrize(
    ("query", "rows"),
    [("man", [0, 2]), ("RUNS woman", [1]), ("(fast", [1]), ("睡觉", [3]), (".*", []), ("x y", [])],
)
def test_words_match_at_their_start_in_any_order_and_case(tiny_model, query, rows):
    assert np.flatnonzero(with_words(map_sentences(tiny_model, TEXTS), query)).tolist() == rows


def test_search_by_meaning_finds_the_sentences_about_it_among_those_allowed(atlas):
    allowed = np.array(["dog" not in text for text in atlas.texts])
    rows = best(likeness(atlas, atlas.model.encode(["kicks a ball"])[0]), allowed, 5)
    assert ["kicks a ball" in atlas.texts[row] and allowed[row] for row in rows] == [True] * 5


def test_neighbours_are_the_nearest_by_the_models_own_distance(atlas):
    z = atlas.model.encode(["A tall farmer sings near a river."])[0]
    true = atlas.model.distance(z, atlas.model.encode(atlas.texts)).numpy()
    relatives = Relatives(atlas, z, np.ones(len(atlas), bool))
    assert relatives.distances == pytest.approx(true, abs=0.05)
    assert true[relatives.neighbours(5)] == pytest.approx(np.sort(true)[:5], abs=0.05)


def test_ancestors_are_shallower_and_descendants_deeper_on_the_same_subject(tiny_model):
    ladder = ["A dog kicks a ball.", "A dog kicks a ball in the park during a storm."]
    mapped = map_sentences(tiny_model, [*ladder, "Tired woman sings"])
    z = tiny_model.encode(["A dog kicks a ball in the park."])[0]
    relatives = Relatives(mapped, z, np.ones(3, bool))
    assert relatives.ancestors(5).tolist() == [0]
    assert relatives.descendants(5).tolist() == [1]


def test_coverage_counts_words_but_not_punctuation_and_says_what_is_cut(tiny_model):
    fit = coverage(tiny_model, ["A zebra runs, zebra!!!", "dog " * 96])
    assert (fit.known, fit.commonest_unknown, fit.cut) == (0.98, ["zebra"], 1)
