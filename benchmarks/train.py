"""The training loop beside a plain PyTorch one: `python benchmarks/train.py [TRAIN VALID]`.

Both train the paper's model, at its size, from the same weights. The plain loop takes a fixed
number of steps, and ours runs until its validation loss is as low. By default the text is the Penn
Treebank, which is downloaded.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from multiprocessing import get_context

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.decoder import with_end
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.network import Network
from apovae_core.progress import silent
from apovae_core.sources import read_source
from apovae_core.text.reading import ReadOptions
from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import PAD
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.hardware import has_bfloat16, keep_freed_memory, using_threads
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.objective import Objective
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.schedules import learning_rate
from harness import peak_memory

# With β fixed, neither loop's objective depends on how long it is going to run.
RECIPE = resolve_recipe(
    "apo-vae", dict(tokeniser="whitespace", max_length=100, kl_schedule="constant")
)
VALID_SENTENCES, STEPS_BETWEEN_CHECKS = 500, 20
MOST_STEPS = 2  # times the plain loop's


@dataclass
class Result:
    steps: int = 0
    tokens: int = 0  # with ends, without padding
    seconds: float = 0.0
    loss: float = np.inf  # nats a token
    share_of_peak: float = 0.0
    memory: int = 0


def plain_steps(network: Network, corpus: Corpus) -> Iterator[Tensor]:
    """Float32, shuffled padded batches, full logits, dense gradients and the stock optimiser."""
    decoder, critic, prior = network.decoder, network.critic, network.prior
    assert critic and prior
    assert isinstance(decoder, LstmDecoder)
    model = [*network.posterior.parameters(), *decoder.parameters()]
    for_model = torch.optim.Adam(model, betas=(0.9, 0.98))
    for_critic = torch.optim.Adam(critic.parameters(), RECIPE.critic_rate)
    chance = np.random.default_rng(0)
    for step in count():
        network.train()
        ids = torch.from_numpy(corpus.rows.padded(chance.choice(corpus.tops, RECIPE.batch, False)))
        encoding = network.posterior(ids)
        z = encoding.distribution.sample()
        logits = decoder.out(decoder.states(ids, decoder.features(z))).flatten(0, 1)
        loss = F.cross_entropy(logits, with_end(ids).flatten(), ignore_index=PAD, reduction="sum")
        for_model.param_groups[0]["lr"] = learning_rate(RECIPE, step, 0)
        descend(for_model, loss / len(ids) + RECIPE.beta * critic(z, encoding.summary).mean())
        for _ in range(RECIPE.critic_steps):
            drawn = prior.sample_like(z.detach())
            descend(for_critic, -critic.dual_kl(z.detach(), drawn, encoding.summary).mean())
        yield ids


def descend(optimiser: torch.optim.Optimizer, loss: Tensor) -> None:
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(optimiser.param_groups[0]["params"], RECIPE.clip)
    optimiser.step()


def our_steps(network: Network, corpus: Corpus, bfloat16: bool) -> Iterator[Tensor]:
    keep_freed_memory()
    batches = Batches(corpus, RECIPE, 0)
    phases = Objective(network, RECIPE, batches).phases()
    at = Position(fingerprint="", bfloat16=bfloat16)
    with using_threads(None):
        for step in take_steps(network, phases, batches, Budget(None, None), at, 0, RECIPE.clip):
            yield step.batch.target


@torch.no_grad()
def valid_loss(network: Network, rows: Rows) -> float:
    network.eval()
    batches = (torch.from_numpy(rows.padded(group)) for group in rows.by_length(1024))
    nats = sum(network.decoder(x, network.posterior(x).distribution.centre).sum() for x in batches)
    return float(nats / (rows.lengths + 1).sum())


def peak_flops(precision: torch.dtype) -> float:
    """The best of PyTorch's own product and oneDNN's, on square matrices."""
    size, best = 1024, np.inf
    x = torch.randn(size, size).to(precision)
    for matrix in (x, *[x.to_mkldnn()] * torch.backends.mkldnn.is_available()):
        for _ in range(20):
            began = time.perf_counter()
            F.linear(matrix, matrix)
            best = min(best, time.perf_counter() - began)
    return 2 * size**3 / best


def useful_flops(network: Network, result: Result) -> float:
    """Of the LSTMs and the output layer, forward and backward, without padding."""
    named = network.named_parameters()
    weights = sum(p.numel() for name, p in named if ".lstm.weight" in name or ".out.weight" in name)
    return 6 * weights * result.tokens


def run(loop: str, texts: Sequence[str], valid: Sequence[str], steps: int, goal: float) -> Result:
    corpus = Corpus(texts, [], RECIPE, learn_vocabulary(texts, [], RECIPE))
    held_out, result = Rows(map(corpus.vocabulary.ids, valid)), Result()
    torch.optim.Adam([torch.zeros(1)])  # the first one imports a compiler, which is not counted
    torch.manual_seed(0)
    network, bfloat16 = Network(RECIPE, corpus.vocabulary, corpus.scale), loop == "bfloat16"
    taken = (
        plain_steps(network, corpus) if loop == "plain" else our_steps(network, corpus, bfloat16)
    )
    while result.steps < steps and result.loss > goal:
        began = time.perf_counter()
        for _ in range(STEPS_BETWEEN_CHECKS):
            result.tokens += int((next(taken) != PAD).sum()) + RECIPE.batch
        result.seconds += time.perf_counter() - began
        result.steps += STEPS_BETWEEN_CHECKS
        if goal or result.steps >= steps:
            result.loss = valid_loss(network, held_out)
    peak = peak_flops(torch.bfloat16 if bfloat16 else torch.float32)
    result.share_of_peak = useful_flops(network, result) / result.seconds / peak
    result.memory = peak_memory()
    return result


def compare_loops(texts: Sequence[str], valid: Sequence[str], steps: int) -> None:
    def measure(loop: str, steps: int, goal: float) -> Result:
        with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
            result: Result = fresh.submit(run, loop, texts, valid, steps, goal).result()
        print(
            f"{loop:<9}{result.tokens / result.seconds:7,.0f} tokens/s, loss {result.loss:.3f} at "
            f"step {result.steps} after {result.seconds:.1f} s, {result.memory / 1e9:.2f} GB, "
            f"{result.share_of_peak:.0%} of the peak product",
            flush=True,
        )
        return result

    plain = measure("plain", steps, 0)
    targets = {"float32": 3} | ({"bfloat16": 6} if has_bfloat16(torch.device("cpu")) else {})
    for loop, target in targets.items():
        ours = measure(loop, MOST_STEPS * steps, plain.loss)
        sooner = f"{plain.seconds / ours.seconds:.1f}x sooner"
        print(f"  {sooner if ours.loss <= plain.loss else 'never as low'} (target: {target}x)")


def compare_preparation(texts: Sequence[str]) -> None:
    """With the `tree` recipe, whose ladders make it the slower to prepare."""
    recipe = resolve_recipe("tree", {})

    def seconds(some: Sequence[str]) -> float:
        began = time.perf_counter()
        Batches(Corpus(some, [], recipe, learn_vocabulary(some, [], recipe)), recipe, 0)
        return time.perf_counter() - began

    tenth = texts[: len(texts) // 10]
    seconds(tenth[:100])  # importing is not counted
    small, large = (min(seconds(some) for _ in range(3)) for some in (tenth, texts))
    print(f"preparing a tenth {small:.2f} s, all {large:.2f} s: {large / small:.1f}x (target: 10x)")


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the training loop against a plain one.")
    parser.add_argument("train", nargs="?", default="ptb")
    parser.add_argument("valid", nargs="?", default="ptb:valid")
    parser.add_argument("--steps", type=int, default=400, help="of the plain loop")
    arguments = parser.parse_args()
    texts, valid = (
        read_source(name, ReadOptions(), silent).texts
        for name in (arguments.train, arguments.valid)
    )
    valid = random.Random(0).sample(valid, min(len(valid), VALID_SENTENCES))
    compare_loops(texts, valid, arguments.steps)
    compare_preparation(texts)


if __name__ == "__main__":
    main()
