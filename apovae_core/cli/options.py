"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

_READER = "Reading the file"

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A name from `apovae models`, or a model's folder.")
]
File = Annotated[
    Path, Argument(metavar="FILE", help="Text, a table or JSON; or ptb, snli or dailydialog.")
]
Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Seed = Annotated[int, Option(help="The same seed gives the same result.")]
Column = Annotated[str | None, Option(help="The column of sentences.", rich_help_panel=_READER)]
LabelColumn = Annotated[str | None, Option(help="The column of labels.", rich_help_panel=_READER)]
Encoding = Annotated[str | None, Option(help="Such as utf-8 or cp1252.", rich_help_panel=_READER)]
Split = Annotated[
    Literal["lines", "sentences"],
    Option(help="`sentences` splits prose and long cells.", rich_help_panel=_READER),
]
