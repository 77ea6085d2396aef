"""Commands that rewrite sentences and reply to contexts."""

from typing import Annotated

from typer import Option

import apovae_core
from apovae_core.cli.on_files import read_with, remark_coverage, remark_reading
from apovae_core.cli.options import (
    Column,
    Encoding,
    File,
    Json,
    LabelColumn,
    ModelName,
    Seed,
    Split,
    Strength,
)
from apovae_core.cli.output import print_rows, printable, records


def transfer(
    model: ModelName,
    file: File,
    to: Annotated[str, Option(metavar="LABEL", help="One of the model's labels.")],
    strength: Strength = None,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Rewrite a file's sentences toward a label. Changed words are printed in brackets."""
    from apovae_core.explore.rewrites import marked, toward

    told = toward(apovae_core.load(model), to, strength)
    reading = read_with(file, column, label_column, encoding, split)
    remark_reading(reading)
    remark_coverage(told, reading.texts)
    rows = apovae_core.transfer(told, reading, to=to, strength=strength)
    if json:
        print_rows(records(rows), as_json=True)
        return
    for text, output in zip(rows["text"], rows["output"], strict=True):
        for opening, pieces in zip(("", "  → "), marked(text, output), strict=True):
            line = "".join(f"[{piece.text}]" if piece.changed else piece.text for piece in pieces)
            print(opening + printable(line))


def reply(
    model: ModelName,
    file: File,
    n: Annotated[int, Option("-n", help="Replies to each context.")] = 10,
    seed: Seed = 0,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
) -> None:
    """Reply to each line of a file: a context, with ` __eou__ ` between its turns."""
    from apovae_core.model.model import require_task

    require_task(loaded := apovae_core.load(model), "dialogue")
    reading = read_with(file, column, label_column, encoding, split)
    rows = apovae_core.reply(loaded, reading, n=n, seed=seed)
    remark_reading(reading, "dialogue")
    if json:
        print_rows(records(rows), as_json=True)
        return
    for context, replies in zip(rows["context"], rows["replies"], strict=True):
        print(printable(context), *(f"  → {printable(text)}" for text in replies), sep="\n")
