"""An empty shelf for each test, and a finished model to put on it."""

import shutil

import pytest

from apovae_core.catalog import users_shelf
from apovae_core.runs import shelf
from apovae_core.runs.folder import model_folders
from apovae_core.runs.workspace import Workspace
from apovae_core.sources import listed, sentence_table


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("APOVAE_HOME", str(tmp_path / "home"))
    yield tmp_path / "home"
    for process in filter(None, (folder.process() for folder in model_folders(Workspace()))):
        process.kill()


@pytest.fixture
def finished(tiny_model, sentences):
    with shelf.adding(users_shelf(), "farm") as folder:
        shutil.copytree(tiny_model._folder, folder.path, dirs_exist_ok=True)
        sentence_table(listed(sentences)).to_parquet(folder.sentences)
    return shelf.named(users_shelf(), "farm")
