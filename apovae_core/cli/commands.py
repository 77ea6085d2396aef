"""The commands. Each imports what it needs when it runs, since torch takes seconds to load."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

import apovae_core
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
from apovae_core.cli.output import Row, print_rows, remark
from apovae_core.errors import UserError

if TYPE_CHECKING:
    import pandas as pd

    from apovae_core.text.reading import Reading

commands = typer.Typer(
    help="Sentences in hyperbolic space: general near the root, specific near the rim.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode="markdown",
)


@commands.callback(invoke_without_command=True)
def _help_when_bare(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        print(context.get_help())


@commands.command()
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


@commands.command()
def read(
    file: File,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Show the sentences that the other commands would find in a file."""
    from apovae_core.sources import sentence_table

    print_rows(_records(sentence_table(_read(file, column, label_column, encoding, split))), json)


@commands.command()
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
    print_rows(_records(rows), json)


@commands.command()
def sample(
    model: ModelName,
    n: Annotated[int, Option("-n", help="How many.")] = 10,
    seed: Seed = 0,
    json: Json = False,
) -> None:
    """Write sentences of the model's own."""
    print_rows(_records(apovae_core.sample(model, n=n, seed=seed)), json)


@commands.command()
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

    def report(row: dict[str, float]) -> None:
        if json:
            print_rows([row], as_json=True)
        else:
            print(
                "  ".join(f"{name} {round(value, 3):,}" for name, value in row.items()), flush=True
            )

    apovae_core.train(
        file,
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


@commands.command()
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
    texts = _read(file, column, label_column, encoding, split).texts
    (figures,) = _records(apovae_core.evaluate(loaded, texts, samples=samples))
    listed = [{"figure": name, "value": value} for name, value in figures.items()]
    print_rows([figures] if json else listed, json)
    if figures["kl_dual"] is not None:
        remark("kl_dual is the critic's lower bound on kl, so ppl_dual is no valid perplexity.")
    for name in ("kl", "kl_dual"):
        if isinstance(estimate := figures[name], float) and estimate < 0:
            remark(f"Warning: the estimate {name} is negative, which a true KL cannot be.")


def _read(
    file: Path, column: Column, label_column: LabelColumn, encoding: Encoding, split: Split
) -> "Reading":
    from apovae_core.text.reading import ReadOptions, read_file

    reading = read_file(file, ReadOptions(column, label_column, encoding, split))
    source = f" from the column {reading.column!r}" if reading.column else ""
    counts = f"{reading.skipped:,} blank skipped, {reading.repeated:,} repeated"
    for line in (f"Read {len(reading.texts):,} sentences{source}: {counts}.", *reading.notes):
        remark(line)
    return reading


def _remark_unknown(model: "apovae_core.Model", sentence: str) -> None:
    if unknown := model._network.vocabulary.unknown(sentence):
        remark(f"Words that this model does not know: {', '.join(unknown)}")


def _records(table: "pd.DataFrame") -> Iterator[Row]:
    for values in table.itertuples(index=False, name=None):
        yield dict(zip(table.columns, values, strict=True))
