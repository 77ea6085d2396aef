"""Commands that list and measure models."""

from pathlib import Path
from typing import Annotated

from typer import Option

import apovae_core
from apovae_core.cli import options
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
from apovae_core.evaluation.figures import CONTEXTS, DUAL_NOTE, SHARES, doubts

_SHARES = ",".join(f"{share:g}" for share in SHARES)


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
            {"name": name, "task": shape.task, "recipe": shape.name, "knows": shape.description}
        )
    print_rows(rows, json)


def evaluate(
    model: ModelName,
    file: File,
    samples: options.Samples = 50,
    skip: options.Skip = "",
    reference: Annotated[
        Path | None, Option(help="Real text to judge by: a task's training text, or else FILE.")
    ] = None,
    pairs: Annotated[Path | None, Option(help="Entailment pairs to test depth on.")] = None,
    baselines: Annotated[bool, Option("--baselines", help="Add a task's trivial systems.")] = False,
    strength: options.Strength = None,
    vectors: options.Vectors = None,
    contexts: options.Contexts = CONTEXTS,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Measure a model on held-out sentences."""
    from apovae_core.training.hardware import keep_freed_memory

    keep_freed_memory()
    loaded = apovae_core.load(model)
    reading = read_with(file, column, label_column, encoding, split)
    real = read_with(reference, column, label_column, encoding, split) if reference else None
    figures, *others = records(
        apovae_core.evaluate(
            loaded,
            reading,
            samples=samples,
            skip=options.items(skip),
            reference=real,
            pairs=pairs or (),
            baselines=baselines,
            strength=strength,
            vectors=vectors,
            contexts=contexts,
        )
    )
    remark_reading(reading, loaded.task)
    systems = {str(row.get("system", "value")): row for row in (figures, *others)}
    listed = [
        {"figure": name} | {system: row[name] for system, row in systems.items()}
        for name in figures
        if name != "system"
    ]
    print_rows(systems.values() if json else listed, json)
    if loaded.task == "transfer" and not reference:
        remark("For acc, give the judge labelled sentences to learn from, with --reference.")
    if figures["kl_dual"] is not None:
        remark(DUAL_NOTE)
    if figures["order"] is not None and loaded._network.shape.posterior == "tree":
        remark("This model computes depth from word counts, so order says nothing of its space.")
    for doubt in doubts(figures):
        remark(doubt)


def probe(
    model: ModelName,
    file: File,
    test: Annotated[Path, Option(help="Labelled sentences to classify.")],
    shares: Annotated[str, Option(help="Of FILE's labels, to learn from.")] = _SHARES,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Classify sentences by a frozen model's points, with few labels, beside TF-IDF."""
    try:
        numbers = list(map(float, options.items(shares)))
    except ValueError as error:
        raise UserError(f"--shares takes numbers with commas between, not {shares!r}.") from error
    loaded = apovae_core.load(model)
    known, unseen = (
        read_with(path, column, label_column, encoding, split) for path in (file, test)
    )
    rows = apovae_core.probe(loaded, known, unseen, shares=numbers)
    remark_reading(known)
    print_rows(records(rows), json)
