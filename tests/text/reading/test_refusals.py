"""Files that cannot be read, and files past the limits."""

import gzip
import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from apovae_core.errors import UserError
from apovae_core.text.reading import (
    ReadOptions,
    delimited,
    limits,
    read_bytes,
    read_file,
)

FORMATS = ["txt", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "csv.gz"]


def saved(texts, extension):
    frame, file = pd.DataFrame({"id": range(len(texts)), "text": texts}), io.BytesIO()
    match extension:
        case "txt":
            file.write("\n".join(texts).encode())
        case "csv" | "tsv":
            frame.to_csv(file, index=False, sep="," if extension == "csv" else "\t")
        case "json" | "jsonl":
            frame.to_json(file, orient="records", lines=extension == "jsonl")
        case "xlsx":
            frame.to_excel(file, index=False)
        case "parquet":
            frame.to_parquet(file)
        case "csv.gz":
            file.write(gzip.compress(saved(texts, "csv")))
    return file.getvalue()


def refusal(data, name):
    with pytest.raises(UserError) as raised:
        read_bytes(data, name)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("extension", FORMATS)
def test_empty_and_binary_files(extension):
    assert "empty" in refusal(b"", f"a.{extension}")
    assert any(
        each in refusal(saved([], extension), f"a.{extension}") for each in ("empty", "No s")
    )
    cause = refusal(bytes(range(256)) * 4, f"a.{extension}")
    assert any(each in cause for each in ("binary", "not XLSX", "not Parquet"))


@pytest.mark.parametrize("extension", ["json", "jsonl", "xlsx", "parquet", "csv.gz"])
def test_truncated_files(extension):
    assert "truncated" in refusal(saved(["It rained."] * 3, extension)[:-9], f"a.{extension}")


@pytest.mark.parametrize(
    ("name", "advice"),
    [("a.XLS", "XLSX"), ("a.docx", "TXT"), ("a.tar.gz", "Unpack"), ("a.pkl", "CSV")],
)
def test_other_formats_get_advice(name, advice):
    assert advice in refusal(b"anything", name)


def test_paths_that_cannot_be_read(tmp_path, monkeypatch):
    with pytest.raises(UserError, match="folder"):
        read_file(tmp_path)
    with pytest.raises(UserError, match=r"missing\.txt.*No such file"):
        read_file(tmp_path / "missing.txt")
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    (tmp_path / "locked.txt").touch()

    def deny(*_):
        raise PermissionError(13, "Permission denied")

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", deny)
        with pytest.raises(UserError, match="200 MB"):
            read_file(tmp_path / "huge.txt")
        with pytest.raises(UserError, match="Permission denied"):
            read_file(tmp_path / "locked.txt")


@pytest.mark.parametrize("extension", FORMATS)
def test_the_row_limit_is_exact_and_does_not_count_the_header(extension, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 5)
    assert len(read_bytes(saved(["It rained."] * 5, extension), f"a.{extension}").texts) == 5
    assert "limit of 5 " in refusal(saved(["It rained."] * 6, extension), f"a.{extension}")


@pytest.mark.parametrize("extension", ["csv", "tsv"])
def test_a_long_table_is_counted_by_rows_before_it_is_built(extension, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    many_lines = saved(["It rained.\nWe left."] * 100, extension) + b"\n" * 100
    assert len(read_bytes(many_lines, f"a.{extension}").texts) == 100
    monkeypatch.delattr(delimited, "tabulate")
    assert "limit of 100 rows" in refusal(saved(["It rained."] * 200, extension), f"a.{extension}")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_cut_inside_a_character(encoding):
    assert "truncated" in refusal("Crème brûlée au café".encode(encoding)[:-1], "a.txt")


def test_parquet_with_only_lists_or_bytes():
    data = pd.DataFrame({"raw": [b"It rained."], "tokens": [["It", "rained"]]}).to_parquet()
    assert "only lists or bytes: 'raw', 'tokens'" in refusal(data, "a.parquet")


@pytest.mark.parametrize("extension", ["csv.gz", "xlsx", "parquet"])
def test_a_small_file_that_unpacks_past_the_limit(extension, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    data = saved(["It rained. " * 2_000] * 60, extension)
    assert len(data) < 2**16
    assert "1 MB, unpacked" in refusal(data, f"a.{extension}")


def test_a_workbook_is_measured_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", f"<si><t>{'a' * 30_000}</t></si>")
        archive.writestr("xl/worksheets/sheet1.xml", '<c r="A1" s="1" t="s"><v>0</v></c>' * 40)
    assert "1 MB, unpacked" in refusal(file.getvalue(), "a.xlsx")


@pytest.mark.parametrize("depth", [5_000, 100_000])
def test_deep_json(depth):
    assert "nested deeper" in refusal(b'{"a":' * depth + b'"It rained."' + b"}" * depth, "a.json")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    st.text('a1 .,;|\t"\\\n\r\0{}[]:é', max_size=30).map(str.encode) | st.binary(max_size=30),
    st.sampled_from(FORMATS),
    st.sampled_from([None, "utf-8"]),
)
def test_any_bytes_are_read_or_refused_in_one_line(data, extension, encoding):
    try:
        reading = read_bytes(data, f"a.{extension}", ReadOptions(encoding=encoding))
    except UserError as error:
        assert "\n" not in str(error)
    else:
        assert all(text and text == text.strip() for text in reading.texts)
        assert len(reading.texts) == len(reading.rows) == len(reading.columns) > 0
