"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from apovae_core.errors import UserError
from apovae_core.evaluation.figures import SKIPPABLE

_READER = "Reading the file"

ModelName = Annotated[
    str, Argument(metavar="MODEL", help="A name from `apovae models`, or a model's folder.")
]
File = Annotated[
    Path, Argument(metavar="FILE", help="Text, a table or JSON; or a corpus, such as ptb:test.")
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

Settings = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change one setting.")
]
TrainingPairs = Annotated[Path | None, Option(help="Specific and more general sentences.")]
Threads = Annotated[int | None, Option(help="CPU threads; all cores by default.")]
Device = Annotated[str, Option(help="auto, cpu, cuda or cuda:N.")]
Ticket = Annotated[str | None, Option(hidden=True)]  # marks a run of the app's
Samples = Annotated[int, Option(help="Importance samples a sentence.")]
Strength = Annotated[
    float | None,
    Option(help="How hard a rewrite is pulled to its label; the model's own by default."),
]
Vectors = Annotated[Path | None, Option(help="Dialogue: word vectors, in GloVe's text format.")]
Contexts = Annotated[int, Option(help="Dialogue: how many contexts to reply to.")]
Skip = Annotated[str, Option(metavar="A,B", help=f"Leave out some of: {', '.join(SKIPPABLE)}.")]


def items(listed: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, listed.split(",")))))


def assignments(flag: str, given: list[str]) -> list[tuple[str, str]]:
    for each in given:
        if "=" not in each:
            raise UserError(f"{flag} takes KEY=VALUE, not {each!r}.")
    return [(key, value) for key, _, value in (each.partition("=") for each in given)]
