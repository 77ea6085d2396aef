"""CSV and tab-separated text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import clevercsv

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.grid import tabulate
from apovae_core.text.reading.prose import reads_as_sentence
from apovae_core.text.reading.table import Table

_SEPARATORS = [",", ";", "\t", "|"]
_NO_SEPARATOR = "\uffff"
_EXCEL_SEPARATOR = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n?', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_DIGIT_GROUP = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SAMPLE_LINES = 60
_SAMPLE_LINE_LENGTH = 2_000


def read_delimited(lines: list[str], wanted: str | None, *, expect_tabs: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
    declared = _EXCEL_SEPARATOR.fullmatch(lines[0]) if lines else None
    body = lines[1:] if declared else lines
    separator = declared[1] if declared else _separator(body, expect_tabs)
    spanning: list[int] = []
    if separator == "\t" or (expect_tabs and separator == _NO_SEPARATOR):
        rows = _tab_rows(body, spanning)
    else:
        rows = _csv_rows(body, separator, spanning, first_line=2 if declared else 1)
    table = tabulate(([cell.strip() for cell in row] for row in rows), wanted)
    if spanning:
        table.notes.append(f"Quotes join several lines into one row, first at line {spanning[0]}.")
    return table


def is_tab_table(lines: list[str]) -> bool:
    """Whether every line has a tab, and not just as an indent."""
    filled = [line for line in lines if line.strip()]
    tabbed = len(filled) > 1 and all("\t" in line for line in filled)
    return tabbed and any("\t" in line.strip() for line in filled)


def _separator(lines: list[str], expect_tabs: bool) -> str:
    sample = [_shortened(line) for line in islice(filter(str.strip, lines), _SAMPLE_LINES)]
    if not sample or (expect_tabs and 2 * sum("\t" in line for line in sample) > len(sample)):
        return "\t"
    dialect = clevercsv.Sniffer().sniff("".join(sample), delimiters=_SEPARATORS)
    sniffed = dialect.delimiter if dialect else None
    # Sentences are full of commas, so a separator counts only if it gives a table.
    candidates = [sniffed, *_SEPARATORS] if sniffed else _SEPARATORS
    return next((each for each in candidates if _separates(each, sample)), _NO_SEPARATOR)


def _shortened(line: str) -> str:
    half = _SAMPLE_LINE_LENGTH // 2
    return line if len(line) <= _SAMPLE_LINE_LENGTH else line[:half] + line[-half:]


def _separates(separator: str, sample: list[str]) -> bool:
    """Whether the character parts columns, as opposed to punctuating one column of sentences."""
    rows = list(csv.reader(sample, delimiter=separator))
    start = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        return False
    header, *below = rows[start:]
    if below and not any(map(reads_as_sentence, header)):
        as_wide = sum(len(row) >= len(header) for row in below)
        if as_wide == len(below) or (start == 0 and _is_unspaced(header)):
            return True
    return 2 * sum(map(_is_unspaced, rows)) > len(rows)


def _is_unspaced(row: list[str]) -> bool:
    """Punctuation has a space after it, unless it groups digits."""
    marked = _DIGIT_GROUP.sub("", ",".join(cell.replace(",", "") for cell in row))
    return marked.count(",") > marked.count(", ")


def _csv_rows(
    lines: list[str], separator: str, spanning: list[int], first_line: int
) -> Iterator[list[str]]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = first_line
    try:
        for row in reader:
            if first_line + reader.line_num > line + 1:
                spanning.append(line)
            line = first_line + reader.line_num
            yield row
    except csv.Error:
        raise UserError(
            f"A quote on line {line:,} never closes, or closes before its cell ends. "
            'Close it, and write a quote inside a quoted cell twice ("").'
        ) from None


def _tab_rows(lines: list[str], spanning: list[int]) -> Iterator[list[str]]:
    """Most tab files quote nothing, so only a wholly and correctly quoted cell is unquoted."""
    width = next((line.count("\t") + 1 for line in lines if "\t" in line), 0)
    index = 0
    while index < len(lines):
        row, length = lines[index].removesuffix("\n").split("\t"), 1
        if '"' in lines[index]:
            row, length = _quoted_row(lines, index, width) or (list(map(_unquoted, row)), 1)
        if length > 1:
            spanning.append(index + 1)
        index += length
        yield row


def _quoted_row(lines: list[str], start: int, width: int) -> tuple[list[str], int] | None:
    """The row as a spreadsheet would have quoted it, and its length in lines, if that fits."""
    following = (lines[index] for index in range(start, len(lines)))
    reader = csv.reader(following, delimiter="\t", strict=True)
    try:
        row = next(reader)
    except csv.Error:
        return None
    swallows_rows = any("\t" in cell and "\n" in cell for cell in row)
    return (row, reader.line_num) if len(row) == width and not swallows_rows else None


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
