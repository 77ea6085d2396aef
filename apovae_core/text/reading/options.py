"""The user's overrides of what the reader would choose."""

from dataclasses import dataclass
from typing import Literal, get_args

from apovae_core.errors import UserError

Split = Literal["lines", "sentences"]


@dataclass(frozen=True)
class ReadOptions:
    """Columns are named in any letter case. None leaves the choice to the reader."""

    column: str | None = None
    label_column: str | None = None
    encoding: str | None = None
    split: Split = "lines"

    def __post_init__(self) -> None:
        if self.split not in get_args(Split):
            raise UserError(f"Cannot split by {self.split!r}: choose lines or sentences.")
        if self.encoding is not None:
            try:
                "".encode(self.encoding)
            except (LookupError, ValueError):
                raise UserError(
                    f"Unknown encoding {self.encoding!r}: try utf-8, utf-16 or windows-1252."
                ) from None
