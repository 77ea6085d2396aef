"""Parquet files."""

from collections.abc import Iterator
from math import inf

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from apovae_core.errors import UserError
from apovae_core.text.reading import limits
from apovae_core.text.reading.table import Table, listed, unique_names

# A repeated value is stored once, so the true size shows only as small batches are expanded.
_BATCH_ROWS = 256


def read_parquet(data: bytes) -> Table:
    try:
        return _read(pq.ParquetFile(pa.BufferReader(data)))
    except (pa.ArrowException, OSError, UnicodeError):
        raise UserError("The file is truncated, damaged, or not Parquet. Save it again.") from None


def _read(file: pq.ParquetFile) -> Table:
    leaves = list(file.schema)
    kept = [index for index, leaf in enumerate(leaves) if _is_scalar(leaf)]
    left_out = sorted({leaf.path.split(".")[0] for leaf in leaves if not _is_scalar(leaf)})
    if left_out and not kept:
        raise UserError(f"Found no column of text, only lists or bytes: {listed(left_out)}.")
    limits.check_rows(file.metadata.num_rows)
    limits.check_cells(file.metadata.num_rows, len(kept))
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    chunks = (group.column(index) for group in groups for index in kept)
    limits.check_bytes(sum(chunk.total_uncompressed_size for chunk in chunks))

    batches, size = [], 0
    for batch in file.iter_batches(_BATCH_ROWS, columns=[leaves[index].path for index in kept]):
        batches.append(list(_scalar_columns(batch.schema.names, batch.columns)))
        size += sum(column.nbytes for _, column in batches[-1])
        limits.check_bytes(size)
    if not batches:
        return Table(pd.DataFrame())

    names = unique_names(name for name, _ in batches[0])
    columns = (pa.chunked_array([part for _, part in each]) for each in zip(*batches, strict=True))
    cells = pd.DataFrame(dict(zip(names, map(_series, columns), strict=True)))
    notes = [f"Left out columns of lists or bytes: {listed(left_out)}."] if left_out else []
    return Table(cells.set_axis(cells.index + 1), notes)


def _is_scalar(leaf: pq.ColumnSchema) -> bool:
    is_bytes = "BYTE_ARRAY" in leaf.physical_type and leaf.logical_type.type in ("NONE", "UUID")
    return leaf.max_repetition_level == 0 and not is_bytes


def _scalar_columns(names: list[str], columns: list[pa.Array]) -> Iterator[tuple[str, pa.Array]]:
    for name, column in zip(names, columns, strict=True):
        if isinstance(column, pa.ExtensionArray):
            column = column.storage
        if isinstance(column, pa.StructArray):
            fields = [f"{name}.{field.name}" for field in column.type]
            yield from _scalar_columns(fields, column.flatten())
        elif isinstance(column, pa.DictionaryArray):
            yield name, column.dictionary_decode()
        else:
            yield name, column


def _series(column: pa.ChunkedArray) -> pd.Series:
    """Numbers and truth values as they are; dates and the rest as text."""
    if pa.types.is_floating(column.type):
        return pd.Series(column.to_numpy(), dtype="Float64").replace([inf, -inf], None)
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        return pd.Series(column.to_pylist(), dtype=object)  # a float would round a large id
    if pa.types.is_timestamp(column.type) or pa.types.is_duration(column.type):
        return column.to_pandas().astype("string")
    column.validate(full=True)
    return pd.Series(column.cast(pa.large_string()), dtype="string").str.strip()
