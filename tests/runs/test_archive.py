"""Downloading a model, and importing one."""

import io
import zipfile

import pytest
import torch

from apovae_core import UserError, load
from apovae_core.catalog import users_shelf
from apovae_core.runs import archive
from apovae_core.runs.workspace import Workspace


def members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return {name: packed.read(name) for name in packed.namelist()}


def zipped(files, compression=zipfile.ZIP_STORED):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as packed:
        for name, data in files.items():
            packed.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def files(finished):
    return members(archive.pack(finished, with_sentences=False))


def test_a_download_has_no_sentences_unless_asked(files):
    assert set(files) == {"model.json", "weights.safetensors", "map.json"}


def test_an_import_is_the_same_model_under_a_free_name(finished):
    imported = archive.unpack(Workspace(), archive.pack(finished, with_sentences=True), "farm.zip")
    assert (imported.name, imported.state()) == ("my-farm", "finished")
    assert imported.sentences.read_bytes() == finished.sentences.read_bytes()
    assert torch.equal(*(load(name).encode(["A dog runs."]) for name in ("farm", "my-farm")))


@pytest.mark.parametrize("prefix", ["folder/", "../../", "..\\"])
def test_paths_in_an_archive_are_never_used(files, tmp_path, prefix):
    before = set(tmp_path.rglob("*"))
    extras = {"run.json": "{}", "../stray.txt": ""}
    content = zipped({prefix + name: data for name, data in (files | extras).items()})
    folder = archive.unpack(Workspace(), content, "copy.zip").path
    assert set(tmp_path.rglob("*")) - before == {folder, *(folder / name for name in files)}


DAMAGE = {
    "not a ZIP file": lambda files: zipped(files)[:-30],
    "it has no map.json": lambda files: zipped({k: v for k, v in files.items() if "map" not in k}),
    "model.pt in bad.zip is a pickle": lambda _: zipped({"model.pt": b"\x80\x04."}),
    "holds 2 models": lambda files: zipped(files | {"other/model.json": "{}"}),
    "bad.zip.weights.safetensors": lambda files: zipped(files | {"weights.safetensors": b"\x80"}),
    "bad.zip.map.json": lambda files: zipped(files | {"map.json": "[]"}),
    "unusual way": lambda files: zipped(files, zipfile.ZIP_BZIP2),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_archive_is_refused_by_its_cause_and_leaves_nothing(files, cause):
    with pytest.raises(UserError, match=cause):
        archive.unpack(Workspace(), DAMAGE[cause](files), "bad.zip")
    assert [path.name for path in users_shelf().iterdir()] == ["farm"]


def test_a_pickle_is_refused_by_name():
    with pytest.raises(UserError, match=r"model\.PKL is a pickle"):
        archive.unpack(Workspace(), b"\x80\x04.", "model.PKL")


def test_an_archive_past_the_limit_is_refused(files, monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(UserError, match="over the limit"):
        archive.unpack(Workspace(), zipped(files), "large.zip")
