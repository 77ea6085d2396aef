"""Commands that list, train and measure models."""

from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Option

import apovae_core
from apovae_core.cli.on_files import read_with, remark_reading
from apovae_core.cli.options import (
    Column,
    Encoding,
    File,
    Json,
    LabelColumn,
    ModelName,
    Seed,
    Split,
)
from apovae_core.cli.output import Row, print_rows, records, remark
from apovae_core.errors import UserError


def models(json: Json = False) -> None:
    """List the shipped models and your own."""
    from apovae_core.catalog import named_models
    from apovae_core.model.manifest import read_manifest

    rows: list[Row] = []
    for name, folder in named_models().items():
        try:
            manifest = read_manifest(folder)
        except UserError as error:
            remark(str(error))
            continue
        shape = manifest.architecture
        rows.append(
            {"name": name, "task": manifest.task, "recipe": shape.name, "knows": shape.description}
        )
    print_rows(rows, json)


def train(
    file: File,
    out: Annotated[Path, Option(help="The folder for the model.")],
    recipe: Annotated[str, Option(help="`tree`, `apo-vae` or a TOML file.")] = "tree",
    settings: Annotated[
        list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting.")
    ] = None,
    valid: Annotated[Path | None, Option(help="Held-out sentences.")] = None,
    pairs: Annotated[Path | None, Option(help="Specific and more general sentences.")] = None,
    minutes: Annotated[float | None, Option(help="Stop after so long; 5 by default.")] = None,
    steps: Annotated[int | None, Option(help="Stop after so many steps.")] = None,
    save_every: Annotated[int, Option(help="Steps between saves.")] = 500,
    seed: Seed = 0,
    threads: Annotated[int | None, Option(help="CPU threads; all cores by default.")] = None,
    device: Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")] = "auto",
    resume: Annotated[bool, Option("--resume", help="Go on from the last save.")] = False,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Train a model on a file of sentences."""
    for setting in settings or ():
        if "=" not in setting:
            raise UserError(f"--set takes KEY=VALUE, not {setting!r}.")

    reading, saves = read_with(file, column, label_column, encoding, split), count()

    def report(row: dict[str, float]) -> None:
        if next(saves) == 0:
            remark_reading(reading)
        if json:
            print_rows([row], as_json=True)
        else:
            print(
                "  ".join(f"{name} {round(value, 3):,}" for name, value in row.items()), flush=True
            )

    apovae_core.train(
        reading,
        out,
        recipe=recipe,
        settings=dict(setting.split("=", 1) for setting in settings or ()),
        valid=valid,
        pairs=pairs or (),
        minutes=minutes,
        steps=steps,
        save_every=save_every,
        seed=seed,
        threads=threads,
        device=device,
        resume=resume,
        on_save=report,
        column=column,
        label_column=label_column,
        encoding=encoding,
        split=split,
    )
    remark(f"The model is in {out}.")


def evaluate(
    model: ModelName,
    file: File,
    samples: Annotated[int, Option(help="Importance samples a sentence.")] = 50,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Measure a model on held-out sentences."""
    loaded = apovae_core.load(model)
    reading = read_with(file, column, label_column, encoding, split)
    (figures,) = records(apovae_core.evaluate(loaded, reading, samples=samples))
    remark_reading(reading)
    listed = [{"figure": name, "value": value} for name, value in figures.items()]
    print_rows([figures] if json else listed, json)
    if figures["kl_dual"] is not None:
        remark("kl_dual is the critic's lower bound on kl, so ppl_dual is no valid perplexity.")
    for name in ("kl", "kl_dual"):
        if isinstance(estimate := figures[name], float) and estimate < 0:
            remark(f"Warning: the estimate {name} is negative, which a true KL cannot be.")
