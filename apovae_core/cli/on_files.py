"""Commands that show a file: as read, as points, or as a figure."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

import apovae_core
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
from apovae_core.text.examples import rows_of

if TYPE_CHECKING:
    import pandas as pd

    from apovae_core.text.reading import Reading

_ROWS_AT_ONCE = 1024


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

    reading = read_with(file, column, label_column, encoding, split)
    remark_reading(reading)
    print_rows(records(sentence_table(reading)), json)


def encode(
    model: ModelName,
    file: File,
    on_map: Annotated[bool, Option("--map", help="Add each sentence's x, y and topic.")] = False,
    out: Annotated[Path | None, Option(help="Write the map's rows to a CSV file instead.")] = None,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Place a file's sentences. With --json, each line has the point as z."""
    from apovae_core.explore.atlas import map_sentences
    from apovae_core.explore.tables import map_table, to_csv
    from apovae_core.files import check_destination, write_output
    from apovae_core.model.model import require_latent
    from apovae_core.progress import progress_bar
    from apovae_core.sources import beside

    if out:
        check_destination(out, ["csv"], source=file)
    require_latent(loaded := apovae_core.load(model))
    reading = read_with(file, column, label_column, encoding, split)
    remark_reading(reading)
    remark_coverage(loaded, reading.texts)
    if on_map or out:
        with progress_bar() as progress:
            table = map_table(map_sentences(loaded, reading.texts, progress), reading)
    else:
        table = beside({"row": reading.rows, "text": reading.texts}, reading.columns)
    if out:
        write_output(out, to_csv(table))
        remark(f"The rows are in {out}.")
    else:
        print_rows(
            _with_points(loaded, table, len(table.columns) - len(reading.columns.columns), json),
            json,
        )


def plot(
    model: ModelName,
    out: Annotated[Path, Option(metavar="FIGURE", help="Ends in .svg, .pdf, .png or .html.")],
    file: Annotated[
        Path | None, Argument(metavar="[FILE]", help="By default, the model's own samples.")
    ] = None,
    view: Annotated[Literal["map", "umap", "pca", "tsne", "depth"], Option()] = "map",
    colour: Annotated[str | None, Option(help="length, depth, topic or a column.")] = None,
    pin: Annotated[list[str] | None, Option(help="A sentence for the labelled chain.")] = None,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
) -> None:
    """Draw a figure, or an offline page with hover and rays."""
    loaded = apovae_core.load(model)
    reading = read_with(file, column, label_column, encoding, split) if file else None
    apovae_core.plot(loaded, reading, out=out, view=view, colour=colour, pins=pin or ())
    if reading:
        remark_reading(reading)
        remark_coverage(loaded, reading.texts)
    remark(f"The figure is in {out}.")


def read_with(
    file: Path, column: Column, label_column: LabelColumn, encoding: Encoding, split: Split
) -> "Reading":
    from apovae_core.progress import progress_bar
    from apovae_core.sources import read_source
    from apovae_core.text.reading import ReadOptions

    with progress_bar() as progress:
        return read_source(file, ReadOptions(column, label_column, encoding, split), progress)


def remark_reading(reading: "Reading", task: str = "text") -> None:
    """Only once nothing can be refused any more, since a mistake must be the one line."""
    for line in describe_reading(reading, task):
        remark(line)


def describe_reading(reading: "Reading", task: str = "text") -> list[str]:
    source = f" from the column {reading.column!r}" if reading.column else ""
    counts = f"{reading.skipped:,} blank skipped, {reading.repeated:,} repeated"
    return [
        f"Read {len(reading.texts):,} {rows_of(task)}{source}: {counts}.",
        *reading.notes_for(task),
    ]


def remark_coverage(model: "apovae_core.Model", texts: list[str]) -> None:
    from apovae_core.explore.coverage import POOR, coverage

    fit = coverage(model, texts)
    about, limit = "about " * fit.estimated, model._network.shape.max_length
    cut = f" Sentences cut at {limit} tokens: {about}{fit.cut:,}." * (fit.cut > 0)
    advice = " To do better, train a model on this text: apovae train." * (fit.known < POOR)
    remark(f"The model knows {about}{fit.known:.1%} of the words.{cut}{advice}")


def _with_points(
    model: "apovae_core.Model", table: "pd.DataFrame", ours: int, with_z: bool
) -> Iterator[Row]:
    """A few rows at a time, since all the points of a large file would not fit in memory.

    The first `ours` columns are not the file's.
    """
    from apovae_core.progress import in_chunks, progress_bar
    from apovae_core.sources import beside

    vocabulary = model._network.vocabulary
    with progress_bar() as progress:
        for rows in in_chunks(range(len(table)), _ROWS_AT_ONCE, progress, "Encoding"):
            part = table.iloc[rows].reset_index(drop=True)
            z = model.encode(part["text"])
            measures = {
                "length": [len(vocabulary.typed_ids(text)) for text in part["text"]],
                "depth": model.depth(z).numpy(),
                "unknown": list(map(vocabulary.unknown, part["text"])),
                **({"z": z.tolist()} if with_z else {}),
            }
            yield from records(beside({**part.iloc[:, :ours], **measures}, part.iloc[:, ours:]))
