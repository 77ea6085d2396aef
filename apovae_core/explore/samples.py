"""New sentences from the model alone: anywhere, or as branches from a given one."""

from collections import Counter
from collections.abc import Container, Iterator
from itertools import islice

import torch
from torch import Tensor

from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import Model, unpadded
from apovae_core.model.network import Network
from apovae_core.model.posteriors import TreePosterior
from apovae_core.model.search import draw
from apovae_core.progress import Progress, silent
from apovae_core.text.vocabulary import PAD

_DRAWS_AT_ONCE = 256
_MOST_DRAWS_EACH = 30
_FLUENT_SHARE = 0.5
_TEMPERATURE, _FLOOR = 0.9, 0.02
_BRANCH_DRAWS = 48
_BRANCH_GROWTH = (2.0, 5.0)  # in size: about one phrase


def sample_sentences(
    model: Model, count: int, seed: int, avoid: Container[str] = (), progress: Progress = silent
) -> list[str]:
    """Different, fluent sentences that decode back to themselves, where the model has enough.

    A barely trained model has few, and its other draws fill the list.
    """
    generator = torch.Generator().manual_seed(seed)
    verdicts: dict[str, bool] = {}
    rounds = -(-count * _MOST_DRAWS_EACH // _DRAWS_AT_ONCE)
    for _ in range(rounds):
        if (missing := count - sum(verdicts.values())) <= 0:
            break
        progress("Sampling sentences", 1 - missing / count)
        fresh = (text for text in _from_prior(model, generator) if text not in verdicts)
        drawn = list(islice((text for text in fresh if text not in avoid), 2 * missing))
        verdicts |= dict(zip(drawn, _reconstructs(model, drawn), strict=True))
        if not any(verdicts.values()) and len(verdicts) >= count:
            break
    return sorted(verdicts, key=lambda text: not verdicts[text])[:count]


def branch_sentences(model: Model, sentence: str, count: int, seed: int) -> list[str]:
    """Up to `count` deeper sentences that keep the content words of this one and add their own."""
    network, generator = model._network, torch.Generator().manual_seed(seed)
    z = model.encode([sentence]).expand(_BRANCH_DRAWS + 4 * count, -1)
    low, high = _BRANCH_GROWTH
    growth = low + (high - low) * torch.rand(len(z), generator=generator, dtype=torch.float64)
    depth = model.depth(z)
    if isinstance(network.posterior, TreePosterior):
        table = network.posterior.table
        deeper = table.depth_at(table.size_at(depth) + growth)
    else:
        deeper = depth * (1 + growth / 10)
    ids, fluency = _draw(network, network.space.point(direction_of(z), deeper), generator)

    kept = Counter(_content(network, network.vocabulary.ids(sentence)))
    taken: Counter[int] = Counter()
    branches = []
    for row in unpadded(ids[fluency.argsort(descending=True)]):
        content = Counter(_content(network, row))
        added = content - kept
        # Two branches differ in most of what they add.
        is_new = 2 * (added & taken).total() < added.total()
        if kept <= content and is_new and not added & kept and max(added.values()) == 1:
            branches.append(network.vocabulary.text(row))
            taken += added
    branches = branches[: 2 * count]
    is_deeper = (model.depth(model.encode(branches)) > depth[0]).tolist()
    verdicts = zip(branches, is_deeper, _reconstructs(model, branches), strict=True)
    return [text for text, *passes in verdicts if all(passes)][:count]


def _from_prior(model: Model, generator: torch.Generator) -> Iterator[str]:
    network = model._network
    steps = torch.randn(_DRAWS_AT_ONCE, network.shape.latent, generator=generator).double()
    if not isinstance(network.posterior, TreePosterior):
        z = network.space.from_origin(steps * network.shape.prior_scale)
        yield from dict.fromkeys(model.decode(z))
        return
    sizes = torch.tensor(network.scale.corpus_sizes)
    sizes = sizes[torch.randint(len(sizes), (len(steps),), generator=generator)].sort().values
    z = network.space.point(direction_of(steps), network.posterior.table.depth_at(sizes))
    ids, fluency = _draw(network, z, generator)
    # Sentences compete with others of their size, or only the short ones would be kept.
    ranks = fluency.view(-1, 16).argsort(descending=True).argsort().flatten()
    fluent = (ranks < 16 * _FLUENT_SHARE).nonzero()[:, 0]
    rows = unpadded(ids[fluent[torch.randperm(len(fluent), generator=generator)]])
    plain = [row for row in rows if max(Counter(_content(network, row)).values(), default=1) == 1]
    yield from dict.fromkeys(map(network.vocabulary.text, plain or rows))


@torch.inference_mode()
def _draw(network: Network, z: Tensor, generator: torch.Generator) -> tuple[Tensor, Tensor]:
    """Padded ids, and each sentence's fluency: how far its context raises a word's probability."""
    ids, likelihoods = draw(network, z, generator, _TEMPERATURE, _FLOOR)
    counts = torch.tensor(network.vocabulary.counts)
    # Against frequencies alone, so that a rare word in its right place costs nothing.
    expected = (counts / counts.sum()).log()[ids] * (ids != PAD)
    return ids, (likelihoods - expected).sum(1) / ((ids != PAD).sum(1) + 1)


def _content(network: Network, ids: list[int]) -> list[int]:
    return [i for i in ids if i not in network.vocabulary.function_words]


def _reconstructs(model: Model, texts: list[str]) -> list[bool]:
    return [a == b for a, b in zip(texts, model.decode(model.encode(texts)), strict=True)]
