"""Commands that decode: rays, paths and samples."""

from typing import Annotated, Literal

from typer import Argument, Option

import apovae_core
from apovae_core.cli.options import Json, ModelName, Seed
from apovae_core.cli.output import print_rows, records, remark


def ray(
    model: ModelName,
    sentence: Annotated[str, Argument(metavar="SENTENCE")],
    steps: Annotated[int, Option(help="Step k of n lies at k/n of the sentence's depth.")] = 8,
    json: Json = False,
) -> None:
    """Decode the way from the root out to a sentence."""
    loaded = apovae_core.load(model)
    rows = apovae_core.ray(loaded, sentence, steps=steps)
    _remark_unknown(loaded, sentence)
    print_rows(records(rows), json)


def interpolate(
    model: ModelName,
    a: Annotated[str, Argument(metavar="A")],
    b: Annotated[str, Argument(metavar="B")],
    steps: Annotated[int, Option(help="Both ends count.")] = 9,
    path: Annotated[
        Literal["geodesic", "line", "arc"], Option(help="An arc stays at the ends' depth.")
    ] = "geodesic",
    json: Json = False,
) -> None:
    """Decode the way from one sentence to another."""
    loaded = apovae_core.load(model)
    rows = apovae_core.interpolate(loaded, a, b, steps=steps, path=path)
    _remark_unknown(loaded, f"{a} {b}")
    print_rows(records(rows), json)


def sample(
    model: ModelName,
    n: Annotated[int, Option("-n", help="How many.")] = 10,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write sentences of the model's own."""
    print_rows(records(apovae_core.sample(model, n=n, seed=seed)), json)


def _remark_unknown(model: "apovae_core.Model", sentence: str) -> None:
    if unknown := model._network.vocabulary.unknown(sentence):
        remark(f"Words that this model does not know: {', '.join(unknown)}")
