"""Pairs of a specific sentence and a general one that it entails, for training."""

from pathlib import Path

from apovae_core.errors import UserError
from apovae_core.text.reading.formats import load_bytes, parse
from apovae_core.text.reading.options import ReadOptions
from apovae_core.text.reading.table import Table, listed

_NAMES = [("premise", "hypothesis"), ("specific", "general")]
_EXPECTED = "Pairs need the columns premise and hypothesis, specific and general, or just two"


def read_pairs(path: str | Path) -> list[tuple[str, str]]:
    """(specific, general) from each row; if rows have a `label`, from the entailments alone."""
    table = parse(load_bytes(Path(path)), Path(path).name, ReadOptions())
    if not isinstance(table, Table):
        raise UserError(f"{_EXPECTED}, but the file is plain text.")
    specific, general = _pair_columns(table)
    if label := table.find("label"):
        entailed = [text.lower() == "entailment" for text in table.texts(label)]
        if not any(entailed):
            raise UserError(f"No row has 'entailment' in the column {label!r}.")
        table = Table(table.cells.loc[entailed])
    pairs = list(filter(all, zip(table.texts(specific), table.texts(general), strict=True)))
    if not pairs:
        raise UserError(f"No row has text in both {specific!r} and {general!r}.")
    return pairs


def _pair_columns(table: Table) -> list[str]:
    for names in _NAMES:
        if all(map(table.find, names)):
            return [table.require(name) for name in names]
    others = [name for name in table.names if name != table.find("label")]
    if len(others) != 2:
        raise UserError(f"{_EXPECTED}, but the file has {listed(table.names) or 'none'}.")
    return others
