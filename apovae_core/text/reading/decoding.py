"""Bytes to text."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TextIO

import chardet

from apovae_core.errors import UserError
from apovae_core.text.reading import limits

_SURROGATE = re.compile("[\ud800-\udfff]")


def gunzip(data: bytes) -> bytes:
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise UserError("The gzip file is truncated or damaged. Copy or pack it again.") from None
    limits.check_bytes(len(unpacked))
    return unpacked


def decode(data: bytes, encoding: str | None) -> str:
    with _opened(data, encoding) as stream:
        return stream.read().removeprefix("\ufeff")


def decode_lines(data: bytes, encoding: str | None) -> list[str]:
    """Lines as an editor counts them, with their ends."""
    with _opened(data, encoding) as stream:
        lines = list(islice(stream, limits.MAX_LINES + 1))
    limits.check_lines(len(lines))
    return [mended(line).removeprefix("\ufeff") for line in lines]


def mended(text: str) -> str:
    """Drop NUL padding, and replace half a surrogate pair, which no export could write."""
    text = text.replace("\0", "")
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


@contextmanager
def _opened(data: bytes, encoding: str | None) -> Iterator[TextIO]:
    encoding = (
        encoding or chardet.detect(data, max_bytes=sys.maxsize, prefer_superset=True)["encoding"]
    )
    if encoding is None:
        raise UserError(
            "The file looks binary. Save it as TXT, CSV or XLSX, "
            "or name its encoding if it is text (--encoding utf-8)."
        )
    try:
        yield io.TextIOWrapper(io.BytesIO(data), encoding, errors="surrogatepass")
    except UnicodeError:
        raise UserError(
            f"The file is not valid {encoding}: it is truncated, "
            "or in another encoding (name it with --encoding)."
        ) from None
