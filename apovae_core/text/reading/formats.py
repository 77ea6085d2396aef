"""Choosing the parser from the file's name."""

import re
from pathlib import Path, PurePath

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.decoding import decode, decode_lines, gunzip
from apovae_core.text.reading.delimited import is_tab_table, read_delimited
from apovae_core.text.reading.options import ReadOptions
from apovae_core.text.reading.parquet import read_parquet
from apovae_core.text.reading.records import read_json
from apovae_core.text.reading.table import Table
from apovae_core.text.reading.workbook import read_workbook

EXTENSIONS = ("txt", "csv", "tsv", "tab", "json", "jsonl", "ndjson", "xlsx", "parquet", "gz")

_FENCE = re.compile(r"```\w*\s*")
_GZIP_MAGIC = b"\x1f\x8b"
_ADVICE = {
    extension: advice
    for extensions, advice in {
        "xls xlsb xlsm ods numbers": "Save it as XLSX or CSV.",
        "doc docx odt rtf pages pdf epub ppt pptx html htm": "Save its text as a TXT file.",
        "zip tar tgz 7z rar bz2 xz zst": "Unpack it and choose a file from inside.",
        "xml pkl pickle npy npz pt feather arrow h5 db sqlite sav dta rds": "Export it as CSV.",
    }.items()
    for extension in extensions.split()
}


def load_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise UserError(f"{str(path)!r} is a folder. Choose a file inside it.")
        limits.check_bytes(path.stat().st_size)
        with path.open("rb") as file:
            return file.read(limits.MAX_BYTES + 1)  # a pipe states no size
    except OSError as error:
        raise UserError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def parse(data: bytes, name: str, options: ReadOptions) -> Table | list[str]:
    """A table, or the trimmed lines of plain text."""
    extension = PurePath(name.strip().lower().removesuffix(".gz")).suffix.removeprefix(".")
    if extension in _ADVICE:
        raise UserError(f"Cannot read .{extension} files. {_ADVICE[extension]}")
    limits.check_bytes(len(data))
    # Browsers unpack some downloads and keep the name, so the content decides.
    if data.startswith(_GZIP_MAGIC):
        data = gunzip(data)
    if not data:
        raise UserError("The file is empty.")

    match extension:
        case "xlsx":
            return read_workbook(data, options.column)
        case "parquet":
            return read_parquet(data)
        case "json" | "jsonl" | "ndjson":
            text = decode(data, options.encoding)
            return read_json(text, options.column, expect_lines=extension != "json")
    lines = decode_lines(data, options.encoding)
    _blank_code_fence(lines)
    if extension in ("csv", "tsv", "tab") or is_tab_table(lines):
        return read_delimited(lines, options.column, expect_tabs=extension != "csv")
    return [line.strip() for line in lines]


def _blank_code_fence(lines: list[str]) -> None:
    """Text copied from a chat or a README often comes between two ``` lines."""
    filled = (index for index, line in enumerate(lines) if line.strip())
    first = next(filled, None)
    if first is not None and _FENCE.fullmatch(lines[first]):
        last = max(filled, default=first)
        if _FENCE.fullmatch(lines[last]):
            lines[first] = lines[last] = "\n"
