"""Commands that list and measure models."""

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
