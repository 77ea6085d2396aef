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
    written, scores = _beams(network, z, condition, strength)
    first_rows = torch.arange(points, device=z.device) * shape.beam
    if shape.fit and (scores.isfinite().sum(1) > 1).any():
        encoding = network.posterior(written, condition and condition.for_rows(len(written)))
        found = encoding.distribution.centre.view(points, shape.beam, -1)
        cosines = (direction_of(found) * direction_of(z)[:, None]).sum(-1)
        off_depth = (network.space.depth(found) - network.space.depth(z)[:, None]).abs()
        scores = scores + shape.fit * (cosines - _DEPTH_WEIGHT * off_depth)
    return written[first_rows + scores.argmax(1)]


def _beams(
    network: Network, z: Tensor, condition: Condition | None, strength: float | None
) -> tuple[Tensor, Tensor]:
    """Each point's sentences, (points · beam, time), and their scores, (points, beam)."""
    shape, device = network.shape, z.device
    writer = _writer(network, z, shape.beam, condition)
    guide = _guide(network, writer, condition, shape.strength if strength is None else strength)
    choices = writer.words.shape[1]
    only_padding = torch.where(torch.arange(choices, device=device) == PAD, 0, -math.inf)
    results = torch.full((len(z), shape.beam, shape.max_length), PAD, device=device)
    result_scores = torch.empty(len(z), shape.beam, device=device)

    # These hold only the points that are still being written.
    points = torch.arange(len(z), device=device)
    scores = torch.full((len(z), shape.beam), -math.inf, device=device)
    scores[:, 0] = 0
    written = points.new_zeros(len(z), shape.beam, 0)
    ended = torch.zeros_like(scores, dtype=torch.bool)
    for position in range(shape.max_length):
        step = _forbid(writer.logits(), position).log_softmax(-1)
        totals = scores.view(-1, 1) + torch.where(ended.view(-1, 1), only_padding, step)
        # The guide's bonuses are never above 0.
        guided = totals + guide.bonuses() if guide else totals
        guided, best = guided.view(len(points), -1).topk(shape.beam)
        scores = totals.view(len(points), -1).gather(1, best)
        first_rows = torch.arange(len(points), device=device)[:, None] * shape.beam
        parents, columns = first_rows + best // choices, best % choices
        ids = writer.words.gather(1, columns)
        ended = (ids == END) | (ids == PAD)
        last = ids.masked_fill(ended, PAD)[..., None]
        written = torch.cat([written.flatten(0, 1)[parents], last], 2)
        # A score only falls, so a sentence this far behind a finished one is of no more use.
        finished = guided.masked_fill(~ended, -math.inf).amax(1, keepdim=True)
        hopeless = scores < finished - _FIT_RANGE * shape.fit
        scores = scores.masked_fill(hopeless, -math.inf)
        done = (ended | hopeless).all(1) | (position == shape.max_length - 1)
        if done.any():
            results[points[done], :, : position + 1] = written[done]
            final = guided.masked_fill(hopeless, -math.inf) - _UNFINISHED * ~ended
            result_scores[points[done]] = final[done]
            if done.all():
                break
            (going,) = (~done).nonzero(as_tuple=True)
            points, scores, written, ended, parents, columns, ids = (
                each[going] for each in (points, scores, written, ended, parents, columns, ids)
            )
            writer.keep(going)
        writer.write(parents.flatten(), ids.flatten())
        if guide:
            guide.write(parents.flatten(), columns.flatten())
    return results.flatten(0, 1)[:, : position + 1], result_scores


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
    total, least = len(z) * each, math.log(floor) if floor else -math.inf
    written = torch.full((total, network.shape.max_length), PAD, device=z.device)
    likelihoods = torch.zeros(written.shape, device=z.device)

    # These hold only the points that are still being written.
    rows = torch.arange(total, device=z.device)
    ended = torch.zeros_like(rows, dtype=torch.bool)
    for position in range(network.shape.max_length):
        step = _forbid(writer.logits(), position).log_softmax(-1)
        if not unknown:
            step[:, UNK] = -math.inf
        relative = step - step.amax(-1, keepdim=True)
        odds = (relative / temperature).exp().mul_(relative >= least).cumsum_(-1)
        ticket = torch.rand(total, 1, generator=generator).to(odds)[rows] * odds[:, -1:]
        columns = torch.searchsorted(odds, ticket, right=True).clamp_max(odds.shape[1] - 1)
        ids = writer.words.gather(1, columns.view(-1, each)).flatten()
        likelihoods[rows, position] = step.gather(1, columns)[:, 0].masked_fill(ended, 0)
        ended = ended | (ids == END)
        written[rows, position] = ids.masked_fill(ended, PAD)
        if ended.all():
            break
        going = ~ended.view(-1, each).all(1)
        if not going.all():
            writer.keep(going.nonzero()[:, 0])
        (parents,) = going.repeat_interleave(each).nonzero(as_tuple=True)
        rows, ended = rows[parents], ended[parents]
        writer.write(parents, ids[parents])
    return written[:, : position + 1], likelihoods[:, : position + 1]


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
