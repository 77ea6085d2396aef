"""Users' files to sentences: plain text, CSV, TSV, JSON, JSON Lines, XLSX, Parquet and gzip."""

from apovae_core.text.reading.formats import EXTENSIONS
from apovae_core.text.reading.options import ReadOptions
from apovae_core.text.reading.pairs import read_pairs
from apovae_core.text.reading.reader import Reading, read_bytes, read_file

__all__ = [
    "EXTENSIONS",
    "ReadOptions",
    "Reading",
    "read_bytes",
    "read_file",
    "read_pairs",
]
