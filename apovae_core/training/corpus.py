"""The training text as ladders: each sentence on top of its ancestors, in order of size."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from apovae_core.errors import UserError
from apovae_core.model.cues import NO_LABEL, Cues
from apovae_core.text.examples import Examples, Given
from apovae_core.text.information import DepthScale, token_costs
from apovae_core.text.rows import Indices, Rows
from apovae_core.text.vocabulary import END, Vocabulary
from apovae_core.training.ancestors import Sentence, find_ancestors, find_turn_ancestors
from apovae_core.training.recipes import Recipe
from apovae_core.training.restyling import Restyler


def learn_vocabulary(
    texts: Sequence[str], pairs: Sequence[tuple[str, str]], recipe: Recipe
) -> Vocabulary:
    vocabulary = Vocabulary.build(
        texts, recipe.tokeniser, recipe.min_count, recipe.max_words, dict.fromkeys(chain(*pairs))
    )
    if len(vocabulary) == END + 1:
        raise UserError(
            f"The model would know no word: none occurs min_count={recipe.min_count} times."
        )
    return vocabulary


class Corpus:
    """`rows` holds every rung of every ladder; ladder i is rows bottoms[i] to tops[i]."""

    def __init__(
        self,
        texts: Sequence[str],
        pairs: Sequence[tuple[str, str]],
        recipe: Recipe,
        vocabulary: Vocabulary,
        labels: Mapping[str, int] = {},
        givens: Sequence[Given] = (),
    ) -> None:
        self.vocabulary = vocabulary
        self.costs = costs = token_costs(vocabulary)
        cost_list = costs.tolist()

        @lru_cache(maxsize=4096)  # a sentence's pairs come together, and short ancestors recur
        def ids(text: str) -> Sentence:
            return tuple(vocabulary.ids(text)[: recipe.max_length])

        def size(sentence: Sentence) -> float:
            return float(sum(map(cost_list.__getitem__, sentence)))

        sentences = list(map(ids, texts))
        self.cut = sum(
            len(sentence) == recipe.max_length and len(vocabulary.ids(text)) > recipe.max_length
            for sentence, text in zip(sentences, texts, strict=True)
        )
        self.label_names = Examples(texts, givens).label_names
        self.cues = Cues(givens, recipe, vocabulary, self.label_names)
        self.restyler: Restyler | None = None
        if recipe.steers_by_label:
            self.restyler = Restyler(sentences, self.cues.labels[:-1], len(vocabulary))
        ancestors: defaultdict[Sentence, set[Sentence]] = defaultdict(set)
        for specific, general in pairs:
            ancestors[ids(specific)].add(ids(general))
        known = set(sentences)
        sentences += [sentence for sentence in ancestors if sentence not in known]
        if not pairs and (recipe.ancestors or recipe.descendants or recipe.late_descendants):
            find = find_turn_ancestors if recipe.task == "dialogue" else find_ancestors
            ancestors.update(zip(sentences, find(sentences, vocabulary), strict=True))

        ladders = []
        for sentence in sentences:
            top = size(sentence)
            rungs = sorted((size(rung), rung) for rung in ancestors.get(sentence, ()))
            ladders.append([*(rung for height, rung in rungs if height < top - 1e-6), sentence])
        heights = np.array([len(ladder) for ladder in ladders])
        self.rows = Rows(chain(*ladders))
        self.sizes = self.rows.totals(costs)
        self.tops: Indices = np.cumsum(heights) - 1
        self.bottoms: Indices = self.tops - heights + 1
        self.label_count = max(labels.values(), default=NO_LABEL) + 1
        self.labels: Indices = np.full(len(self.rows), NO_LABEL)
        self.labels[self.tops[: len(texts)]] = [labels.get(text, NO_LABEL) for text in texts]
        self.scale = DepthScale.fit(self.sizes[self.tops], np.delete(self.sizes, self.tops))
        self._stride = 2 * self.sizes.max()
        self.ladders: Indices = np.repeat(np.arange(len(ladders)), heights)  # each row's
        self._positions = self.ladders * self._stride + self.sizes

    def nearest_rungs(self, ladders: Indices, sizes: np.ndarray) -> Indices:
        above = np.searchsorted(self._positions, ladders * self._stride + sizes)
        above = np.minimum(above, self.tops[ladders])
        below = np.maximum(above - 1, self.bottoms[ladders])
        lower_is_nearer = sizes - self.sizes[below] < self.sizes[above] - sizes
        nearest: Indices = np.where(lower_is_nearer, below, above)
        return nearest
