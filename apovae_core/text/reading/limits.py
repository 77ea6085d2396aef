"""How much the reader accepts."""

from apovae_core.errors import UserError

MAX_BYTES = 200 * 2**20
MAX_ROWS = 1_000_000
MAX_LINES = 5_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 30_000_000


def lower(megabytes: int, rows: int) -> None:
    """For the rest of the process, as a public server needs."""
    global MAX_BYTES, MAX_ROWS, MAX_LINES, MAX_CELLS
    MAX_BYTES, MAX_ROWS, MAX_LINES, MAX_CELLS = megabytes * 2**20, rows, 5 * rows, 100 * rows


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise _too_large(f"{MAX_BYTES // 2**20} MB, unpacked")


def check_lines(lines: int) -> None:
    if lines > MAX_LINES:
        raise _too_large(f"{MAX_LINES:,} lines")


def check_rows(rows: int, unit: str = "rows") -> None:
    if rows > MAX_ROWS:
        raise _too_large(f"{MAX_ROWS:,} {unit}")


def check_cells(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise _too_large(f"{MAX_COLUMNS:,} columns")
    if rows * columns > MAX_CELLS:
        raise _too_large(f"{MAX_CELLS:,} cells, empty ones included")


def _too_large(limit: str) -> UserError:
    return UserError(f"The file is over the limit of {limit}. Read a part of it.")
