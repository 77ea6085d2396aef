"""Ancestors, ladders and the batches drawn from them."""

from collections import Counter

import numpy as np
import pytest
import torch

from apovae_core.model.model import unpadded
from apovae_core.text.information import token_costs
from apovae_core.training.batches import Batches
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.recipes import resolve_recipe

PLAIN = dict(batch=8, ancestors=0, descendants=0, prose=0, swaps=0)
PLAIN |= dict(late_descendants=0, late_prose=0)
SPECIFIC = "A tall man rides a horse."
PAIRS = [(SPECIFIC, "A man rides a horse."), (SPECIFIC, "A man rides.")]


def corpus_of(texts, pairs, recipe):
    return Corpus(texts, pairs, recipe, learn_vocabulary(texts, pairs, recipe))


@pytest.fixture(scope="module")
def corpus(sentences):
    return corpus_of(sentences, [], resolve_recipe("tree", {}))


def batches_of(corpus, seed=0, **settings):
    return Batches(corpus, resolve_recipe("tree", PLAIN | settings), seed)


def ladders(corpus):
    rows = unpadded(corpus.rows.padded(np.arange(len(corpus.rows))))
    texts = [corpus.vocabulary.text(row) for row in rows]
    return [texts[low : high + 1] for low, high in zip(corpus.bottoms, corpus.tops, strict=True)]


def examples(corpus, batches):
    """(source, target) as text, over one pool of batches."""
    for step in range(100):
        for pair in zip(
            unpadded(batches[step].source), unpadded(batches[step].target), strict=True
        ):
            yield tuple(map(corpus.vocabulary.text, pair))


def test_pairs_make_a_ladder_in_order_of_size_without_longer_rungs():
    pairs = [*PAIRS, (SPECIFIC, SPECIFIC), (SPECIFIC, "A tall tall man rides a horse.")]
    corpus = corpus_of([SPECIFIC, "A horse."], pairs, resolve_recipe("tree", {}))
    assert ladders(corpus) == [["A man rides.", "A man rides a horse.", SPECIFIC], ["A horse."]]


def test_tied_spellings_in_pairs_go_to_the_first_in_every_process():
    names = [f"name{i}" for i in range(20)]
    pairs = [(f"See {name.title()} run", f"See {name} run") for name in names]
    corpus = corpus_of(names, pairs, resolve_recipe("tree", {}))
    assert corpus.vocabulary.words[3:] == [name.title() for name in names]


def test_the_nearest_rung_is_found_on_its_own_ladder(corpus):
    random = np.random.default_rng(0)
    chosen, sizes = random.integers(len(corpus.tops), size=300), random.uniform(-1, 30, 300)
    for ladder, size, rung in zip(chosen, sizes, corpus.nearest_rungs(chosen, sizes), strict=True):
        low, high = corpus.bottoms[ladder], corpus.tops[ladder]
        assert low <= rung <= high
        assert abs(corpus.sizes[rung] - size) == pytest.approx(
            abs(corpus.sizes[low : high + 1] - size).min()
        )


def test_a_batch_depends_only_on_the_seed_and_the_step(corpus):
    mix = dict(ancestors=0.4, descendants=0.2, swaps=0.2)
    wandering, direct = batches_of(corpus, **mix), batches_of(corpus, **mix)
    first = [wandering[step] for step in (0, 250, 3, 107)][-1]
    for part in ("source", "target", "slack"):
        assert torch.equal(getattr(first, part), getattr(direct[107], part))
    assert not torch.equal(first.slack, batches_of(corpus, seed=1, **mix)[107].slack)
    assert not torch.equal(first.slack, direct[7].slack)


def test_plain_batches_go_through_every_sentence_evenly(sentences):
    corpus = corpus_of(sentences, [], resolve_recipe("tree", PLAIN))
    seen = Counter(examples(corpus, batches_of(corpus)))
    assert seen == {(text, text): 2 for text in sentences}


def test_a_batch_holds_like_lengths(corpus):
    batches = batches_of(corpus)
    assert np.mean([(batches[step].target == 0).float().mean() for step in range(100)]) < 0.03


def test_prose_batches_have_no_source_and_their_share(corpus):
    batches = batches_of(corpus, prose=0.29)
    assert sum(batches[step].source is None for step in range(100)) == 29


@pytest.mark.parametrize(("kind", "signs"), [("ancestors", {-1, 0}), ("descendants", {1})])
def test_ancestors_go_down_their_ladder_and_descendants_up(kind, signs):
    corpus = corpus_of([SPECIFIC, "A horse."], PAIRS, resolve_recipe("tree", {}))
    rung = ladders(corpus)[0].index
    drawn = examples(corpus, batches_of(corpus, **{kind: 1}))
    assert {np.sign(rung(target) - rung(source)) for source, target in drawn} == signs


def test_an_ancestor_is_asked_for_between_the_root_and_its_source(corpus):
    costs, batches = (
        torch.from_numpy(token_costs(corpus.vocabulary)),
        batches_of(corpus, ancestors=1),
    )
    for batch in (batches[step] for step in range(20)):
        asked = costs[batch.target].sum(1) + batch.slack
        assert (asked >= corpus.scale.root_size - 1e-6).all()
        assert (asked <= costs[batch.source].sum(1) + 1e-6).all()


def test_swaps_rename_only_content_words_and_on_both_sides(corpus):
    before, after = batches_of(corpus)[0], batches_of(corpus, swaps=0.9)[0]
    changed = before.target != after.target
    touched = {*before.target[changed].tolist(), *after.target[changed].tolist()}
    assert touched and not touched & {0, 1, 2, *corpus.vocabulary.function_words}
    assert torch.equal(after.source, after.target)


def test_late_shares_begin_after_step_5000(corpus):
    batches = batches_of(corpus, prose=0.1, late_prose=0.2)
    pools = [range(start, start + 100) for start in (4900, 5000)]
    assert [sum(batches[step].source is None for step in pool) for pool in pools] == [10, 30]
