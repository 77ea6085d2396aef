"""CSV and tab-separated text."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import clevercsv

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.grid import OPENING_ROWS, tabulate
from apovae_core.text.reading.prose import is_usual_heading, reads_as_sentence
from apovae_core.text.reading.table import Table

_SEPARATORS = [",", ";", "\t", "|"]
_NO_SEPARATOR = "\uffff"  # not a character, so each line stays one cell
_EXCEL_SEPARATOR = re.compile(r'"?sep=([^"\n])"?[,;\t ]*\n?', re.IGNORECASE)
_QUOTED = re.compile(r'"(?:[^"]++|"")*+"')
_DIGIT_GROUP = re.compile(r"(?<=\d),(?=\d{3}\b)")
_SAMPLE_LINES = 60
_SNIFFED_LENGTH = 20_000


def read_delimited(lines: list[str], wanted: str | None, *, expect_tabs: bool) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))
    declared = _EXCEL_SEPARATOR.fullmatch(lines[0]) if lines else None
    body = lines[1:] if declared else lines
    separator = declared[1] if declared else _separator(body, expect_tabs)
    first_line = 2 if declared else 1
    tabbed = separator == "\t" or (expect_tabs and separator == _NO_SEPARATOR)

    def rows(spanning: list[int]) -> Iterator[list[str]]:
        if tabbed:
            return _tab_rows(body, spanning, first_line)
        return _csv_rows(body, separator, spanning, first_line)

    _check_length(rows([]), len(body))
    spanning: list[int] = []
    table = tabulate(([cell.strip() for cell in row] for row in rows(spanning)), wanted)
    if spanning:
        table.notes.append(f"Quotes join several lines into one row, first at line {spanning[0]}.")
    if _may_be_punctuation(separator, body) and not any(map(is_usual_heading, table.names)):
        table.notes.append(
            f"Lines were cut into columns at {separator!r}. "
            "If each line is one sentence, give the file the extension .txt."
        )
    return table


def is_tab_table(lines: list[str]) -> bool:
    """Whether every line has a tab, and not just as an indent."""
    filled = [line for line in lines if line.strip()]
    tabbed = len(filled) > 1 and all("\t" in line for line in filled)
    return tabbed and any("\t" in line.strip() for line in filled)


def _check_length(rows: Iterator[list[str]], lines: int) -> None:
    """Counting rows is five times as fast as tabulating them, so a refusal comes early."""
    most = limits.MAX_ROWS + OPENING_ROWS  # titles and the header do not count
    if lines > most:
        filled = (1 for row in rows if "".join(row).strip())
        limits.check_rows(sum(islice(filled, most + 1)) - OPENING_ROWS)


def _separator(lines: list[str], expect_tabs: bool) -> str:
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    if not sample or (expect_tabs and 2 * sum("\t" in line for line in sample) > len(sample)):
        return "\t"
    # Sentences are full of commas and apostrophes, which mislead the sniffer, so it only
    # chooses among the separators that give a table.
    parsed = {each: list(csv.reader(sample, delimiter=each)) for each in _SEPARATORS}
    possible = [each for each, rows in parsed.items() if _is_table(rows)]
    best = [each for each in possible if _is_even(parsed[each])] or possible
    if len(best) > 1:
        dialect = clevercsv.Sniffer().sniff("".join(sample)[:_SNIFFED_LENGTH], delimiters=best)
        if dialect and dialect.delimiter:
            return str(dialect.delimiter)
    return best[0] if best else _NO_SEPARATOR


def _is_table(rows: list[list[str]]) -> bool:
    """Whether the cells are columns, and not sentences cut at their punctuation."""
    start = next((index for index, row in enumerate(rows) if len(row) > 1), None)
    if start is None:
        return False
    header, *below = rows[start:]
    if below and not any(map(reads_as_sentence, header)):
        on_top, filled_out = start == 0, all(len(row) >= len(header) for row in below)
        if _is_unspaced(header) and (on_top or filled_out):
            return True
        if filled_out and (on_top or any(map(is_usual_heading, header))):
            return True
    return 2 * sum(map(_is_unspaced, rows)) > len(rows)


def _is_even(rows: list[list[str]]) -> bool:
    # The sample may end inside its last row.
    return len(rows[0]) > 1 and all(len(row) == len(rows[0]) for row in rows[:-1])


def _may_be_punctuation(separator: str, lines: list[str]) -> bool:
    sample = "".join(lines[:_SAMPLE_LINES])
    return separator in ",;" and sample.count(separator) == sample.count(f"{separator} ")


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


def _tab_rows(lines: list[str], spanning: list[int], first_line: int) -> Iterator[list[str]]:
    """Most tab files quote nothing, so only a wholly and correctly quoted cell is unquoted."""
    width = next((line.count("\t") + 1 for line in lines if "\t" in line), 0)
    index = 0
    while index < len(lines):
        row, length = lines[index].removesuffix("\n").split("\t"), 1
        if '"' in lines[index]:
            row, length = _quoted_row(lines, index, width) or (list(map(_unquoted, row)), 1)
        if length > 1:
            spanning.append(first_line + index)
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
