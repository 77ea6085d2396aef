"""New sentences from the model alone."""

import math
from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice

import torch

from apovae_core.explore.drafts import Draft, Drafter
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import rooted_space
from apovae_core.model.posteriors import TreePosterior
from apovae_core.progress import Progress, silent
from apovae_core.text.vocabulary import END

_POINTS_AT_ONCE = 8
_MOST_POINTS_EACH = 4
_DARING = 0.7
_FINALISTS = 12
_LEEWAY = 0.7  # nats a token, behind a point's best draft
_SHALLOW_SHARE = 0.15  # a corpus has few sentences as general as its sentences' ancestors
_SHORTER_SHARE = 0.85  # of the corpus's sizes; at the rest, samples ramble
_OVERUSE_COST = 0.7


def sample_sentences(
    drafter: Drafter,
    count: int,
    drafts_each: int,
    avoid: Container[str] = (),
    progress: Progress = silent,
) -> list[str]:
    """Different sentences that decode back to themselves, where the model has enough.

    A barely trained model has few, and its other draws fill the list. Only `tree` is held to
    this: the other recipes' latents carry a sentence's gist at best.
    """
    sampler, kept, others = _Sampler(drafter, drafts_each, avoid), list[str](), list[str]()
    at_once = min(_POINTS_AT_ONCE, 1 + count // 32)  # a few samples should still differ in size
    is_tree = drafter.model._network.shape.posterior == "tree"
    for _ in range(math.ceil(count * _MOST_POINTS_EACH / at_once)):
        if len(kept) >= count or (not kept and len(others) >= max(count, 10)):
            break
        progress("Sampling sentences", len(kept) / count)
        drawn = sampler.draw(at_once)
        faithful = drafter.reconstructing(drawn) if is_tree else drawn
        kept += faithful
        others += [text for text in drawn if text not in faithful]
    return [*kept, *others][:count]


class _Sampler:
    """Draws points from the prior, and keeps each point's best new sentence."""

    def __init__(self, drafter: Drafter, drafts_each: int, avoid: Container[str]) -> None:
        self._drafter, self._each, self._avoid = drafter, drafts_each, avoid
        self._network = drafter.model._network
        self._seen: set[str] = set()
        self._used: Counter[int] = Counter()
        counts = self._network.vocabulary.counts
        self._usual = [count / counts[END] for count in counts]  # times a sentence

    def draw(self, points: int) -> list[str]:
        network, generator = self._network, self._drafter.generator
        if not isinstance(network.posterior, TreePosterior):
            return list(filter(self._claim, self._plain_draws(points)))
        steps = torch.randn(points, network.shape.latent, generator=generator).double()
        depth = network.posterior.table.depth_at(self._size()).expand(points)
        z = network.posterior.space.point(direction_of(steps), depth)
        groups = self._drafter.drafts(z, self._each, _DARING)
        return [text for group in groups for text in islice(self._fresh(group), 1)]

    @torch.no_grad()
    def _plain_draws(self, count: int) -> list[str]:
        """Decoded points. With no prior, or a collapsed one, words are drawn at random as well."""
        network, generator = self._network, self._drafter.generator
        z = torch.zeros(count, network.shape.latent, dtype=torch.float64)
        if network.prior:
            z = self._drafter.model._from_prior(count, generator)
            decoded = self._drafter.model.decode(z)
            if not self._seen.issuperset(decoded):
                return decoded
        elif network.shape.has_latent:
            z = rooted_space(self._drafter.model).from_origin(z.normal_(generator=generator))
        return [self._drafter.text(group[0]) for group in self._drafter.drafts(z, 1, _DARING)]

    def _size(self) -> torch.Tensor:
        """One for all the points, since a batch takes as long as its longest sentence."""
        scale = self._network.scale
        shallow, share = torch.rand(2, generator=self._drafter.generator).tolist()
        if shallow < _SHALLOW_SHARE:
            median = scale.corpus_sizes[len(scale.corpus_sizes) // 2]
            return torch.tensor(scale.root_size + 1 + share * (median - scale.root_size) / 2)
        return torch.tensor(
            scale.corpus_sizes[int(_SHORTER_SHARE * share * len(scale.corpus_sizes))]
        )

    def _fresh(self, drafts: list[Draft]) -> Iterator[str]:
        # Where the good drafts are all taken, what is left would be new only by being wrong.
        good = [draft for draft in drafts[:_FINALISTS] if draft.score > drafts[0].score - _LEEWAY]
        for draft in sorted(good, key=self._merit, reverse=True):
            if self._claim(text := self._drafter.text(draft)):
                self._used += draft.content
                yield text

    def _merit(self, draft: Draft) -> float:
        """Left alone, the best drafts would all be about a man in a blue shirt."""
        ratios = [self._used[i] / (1 + self._usual[i] * len(self._seen)) for i in draft.content]
        overuse = sum(math.log(max(ratio, 0.3)) for ratio in ratios) / max(len(ratios), 1)
        return draft.score - _OVERUSE_COST * overuse

    def _claim(self, text: str) -> bool:
        is_new = text not in self._seen and text not in self._avoid
        self._seen.update([text] * is_new)
        return is_new
