"""From points to token ids: the likeliest sentence, or a random one."""

import math

import torch
from torch import Tensor

from apovae_core.geometry.spaces import direction_of
from apovae_core.model.conditions import Condition
from apovae_core.model.cues import NO_LABEL
from apovae_core.model.decoder import Writer
from apovae_core.model.guide import Guide
from apovae_core.model.network import Network
from apovae_core.text.vocabulary import END, PAD, UNK

_UNFINISHED = 10.0  # nats, for the end that a sentence cut at the length limit never paid for
_DEPTH_WEIGHT = 0.3  # in a sentence's fit to a point, beside the cosine of their directions
_FIT_RANGE = 0.4  # how far the fits of a beam's good sentences lie apart


def beam_search(
    network: Network, z: Tensor, condition: Condition | None = None, strength: float | None = None
) -> Tensor:
    """Padded ids, (points, time). It prefers the beam's sentences that encode back to z.

    The points share one condition. `strength` replaces the model's own.
    """
    shape, points = network.shape, len(z)
    if shape.beam == 1 and shape.decoder == "lstm":
        return _greedy(network, z, condition)
    writer = _writer(network, z, shape.beam, condition)
    guide = _guide(network, writer, condition, shape.strength if strength is None else strength)
    choices = writer.words.shape[1]
    first_rows = torch.arange(points, device=z.device)[:, None] * shape.beam
    scores = torch.full((points, shape.beam), -math.inf, device=z.device)
    scores[:, 0] = 0
    guided = scores  # with the guide's bonuses, which are never above 0
    written = first_rows.new_zeros(points * shape.beam, 0)
    ended = torch.zeros(points * shape.beam, 1, dtype=torch.bool, device=z.device)
    only_padding = torch.where(torch.arange(choices, device=z.device) == PAD, 0, -math.inf)
    for position in range(shape.max_length):
        step = _forbid(writer.logits(), position).log_softmax(-1)
        step = torch.where(ended, only_padding, step)
        totals = scores.view(-1, 1) + step
        guided, best = (
            (totals + guide.bonuses() if guide else totals).view(points, -1).topk(shape.beam)
        )
        scores = totals.view(points, -1).gather(1, best)
        parents = (first_rows + best // choices).flatten()
        ids = writer.words.gather(1, best % choices).flatten()
        ended = ((ids == END) | (ids == PAD))[:, None]
        written = torch.cat([written[parents], ids[:, None].masked_fill(ended, PAD)], 1)
        # A score only falls, so a sentence this far behind a finished one is of no more use.
        finished = guided.masked_fill(~ended.view_as(scores), -math.inf).amax(1, keepdim=True)
        hopeless = scores < finished - _FIT_RANGE * shape.fit
        scores, guided = (each.masked_fill(hopeless, -math.inf) for each in (scores, guided))
        if (ended.view_as(scores) | hopeless).all():
            break
        writer.write(parents, ids)
        if guide:
            guide.write(parents, (best % choices).flatten())
    scores = guided - _UNFINISHED * ~ended.view(points, shape.beam)
    if shape.fit and (scores.isfinite().sum(1) > 1).any():
        encoding = network.posterior(written, condition and condition.for_rows(len(written)))
        found = encoding.distribution.centre.view(points, shape.beam, -1)
        cosines = (direction_of(found) * direction_of(z)[:, None]).sum(-1)
        off_depth = (network.space.depth(found) - network.space.depth(z)[:, None]).abs()
        scores = scores + shape.fit * (cosines - _DEPTH_WEIGHT * off_depth)
    return written[first_rows[:, 0] + scores.argmax(1)]


def _writer(network: Network, z: Tensor, rows: int, condition: Condition | None) -> Writer:
    return network.decoder.writer(z, rows, condition.for_rows(len(z)) if condition else None)


def _guide(
    network: Network, writer: Writer, condition: Condition | None, strength: float
) -> Guide | None:
    if network.evidence is None or not (condition and strength) or condition.labels[0] == NO_LABEL:
        return None
    words = writer.words.repeat_interleave(network.shape.beam, 0)
    return Guide(network.evidence, words, int(condition.labels[0]), strength)


def _greedy(network: Network, z: Tensor, condition: Condition | None) -> Tensor:
    """A beam of one, which needs no probabilities and can drop each sentence as it ends."""
    writer, open_rows = _writer(network, z, 1, condition), torch.arange(len(z), device=z.device)
    written = open_rows.new_full((len(z), network.shape.max_length), PAD)
    for position in range(network.shape.max_length):
        logits = _forbid(writer.logits(), position)
        if network.shape.tidy:
            logits[:, UNK] = -math.inf
            logits.scatter_(1, _repeating_words(written[open_rows, :position]), -math.inf)
        ids = logits.max(-1).indices
        (going,) = (ids != END).nonzero(as_tuple=True)
        if not len(going):
            return written[:, :position]
        open_rows, ids = open_rows[going], ids[going]
        written[open_rows, position] = ids
        writer.write(going, ids)
    return written


def _repeating_words(written: Tensor) -> Tensor:
    """Those that have followed each row's last two words before, and padding in place of others."""
    same = (written[:, :-2] == written[:, -2:-1]) & (written[:, 1:-1] == written[:, -1:])
    return written[:, 2:].where(same, PAD)


def draw(
    network: Network,
    z: Tensor,
    each: int,
    generator: torch.Generator,
    temperature: float,
    floor: float,
    unknown: bool = False,
    condition: Condition | None = None,
) -> tuple[Tensor, Tensor]:
    """Padded ids of `each` random sentences at each point, and each token's log-probability.

    A word is drawn only if it is at least `floor` times as likely as the likeliest.
    """
    writer = _writer(network, z, each, condition)
    rows = torch.arange(len(z) * each, device=z.device)
    ended = torch.zeros_like(rows, dtype=torch.bool)
    written, likelihoods, least = [], [], math.log(floor) if floor else -math.inf
    for position in range(network.shape.max_length):
        step = _forbid(writer.logits(), position).log_softmax(-1)
        if not unknown:
            step[:, UNK] = -math.inf
        relative = step - step.amax(-1, keepdim=True)
        odds = (relative / temperature).exp().mul_(relative >= least).cumsum_(-1)
        ticket = torch.rand(len(rows), 1, generator=generator).to(odds) * odds[:, -1:]
        columns = torch.searchsorted(odds, ticket, right=True).clamp_max(odds.shape[1] - 1)
        ids = writer.words.gather(1, columns.view(len(z), each)).flatten()
        likelihoods.append(step.gather(1, columns)[:, 0].masked_fill(ended, 0))
        ended = ended | (ids == END)
        written.append(ids.masked_fill(ended, PAD))
        if ended.all():
            break
        writer.write(rows, ids)
    return torch.stack(written, 1), torch.stack(likelihoods, 1)


def speak(network: Network, count: int, generator: torch.Generator) -> Tensor:
    """Padded ids of sentences from a plain language model, each word at its own probability."""
    origin = torch.zeros(1, network.shape.latent, dtype=torch.float64)
    return draw(network, origin, count, generator, temperature=1, floor=0, unknown=True)[0]


def _forbid(logits: Tensor, position: int) -> Tensor:
    """Padding is no word, and no sentence is empty. Every writer has these ids' columns first."""
    logits[:, PAD] = -math.inf
    if position == 0:
        logits[:, END] = -math.inf
    return logits
