"""Named corpora, in their published layouts, from a server of the test's own."""

import hashlib
import json
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.sources import read_source
from apovae_core.text.corpora import CORPORA
from apovae_core.text.reading import ReadOptions


def write_corpora(folder):
    for split, snli, dialog in ("train",) * 3, ("valid", "dev", "validation"), ("test",) * 3:
        (folder / f"ptb.{split}.txt").write_text(f" {split} one \n {split} two \n")
        row = json.dumps({"sentence1": f"{split} one", "sentence2": f"{split} two"})
        with zipfile.ZipFile(folder / "snli_1.0.zip", "a") as archive:
            archive.writestr(f"snli_1.0/snli_1.0_{snli}.jsonl", f"{row}\n{row}\n")
        turns = [{"utterance": f"{split} {word}"} for word in ("one", "two")]
        yield {"data_split": dialog, "turns": turns}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The served folder. Every corpus's address and checksum are changed to its files'."""
    (folder := tmp_path / "served").mkdir()
    with zipfile.ZipFile(folder / "dailydialog.zip", "w") as archive:
        archive.writestr("data/dialogues.json", json.dumps(list(write_corpora(folder))))
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()

    def local(file):
        sha256 = hashlib.sha256((folder / file.file_name).read_bytes()).hexdigest()
        url = f"http://127.0.0.1:{server.server_port}/{file.file_name}"
        return replace(file, url=url, sha256=sha256)

    for name, corpus in list(CORPORA.items()):
        files = {split: local(file) for split, file in corpus.files.items()}
        monkeypatch.setitem(CORPORA, name, replace(corpus, files=files))
    monkeypatch.setenv("APOVAE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def read(source, progress=lambda task, done: None):
    return read_source(source, ReadOptions(), progress).texts


@pytest.mark.parametrize("name", CORPORA)
def test_each_split_of_a_corpus_gives_its_own_sentences(served, name):
    assert read(name) == ["train one", "train two"]
    for split in ("valid", "test"):
        assert read(f"{name.upper()}:{split}") == [f"{split} one", f"{split} two"]


def test_a_download_shows_progress_and_is_made_once(served):
    shown = []
    first = read("ptb", lambda *report: shown.append(report))
    assert ("Downloading Penn Treebank", 1) in shown
    (served / "ptb.train.txt").unlink()
    assert read("ptb") == first


def test_a_file_with_the_wrong_checksum_is_not_kept(served, tmp_path):
    (served / "ptb.train.txt").write_text("something else")
    with pytest.raises(UserError, match="wrong checksum"):
        read("ptb")
    assert not list((tmp_path / "home" / "corpora").iterdir())


def test_a_failed_download_says_where_the_file_could_be_put(served):
    (served / "snli_1.0.zip").unlink()
    with pytest.raises(UserError, match=r"Cannot download .* save it as .*snli_1\.0\.zip"):
        read("snli")


def test_an_unknown_split_lists_the_known_ones(served):
    with pytest.raises(UserError, match="train, valid"):
        read("ptb:dev")


def read_folder(path):
    return read_source(path, ReadOptions(), lambda *_: None)


@pytest.mark.parametrize(
    ("name", "split", "rating"),
    [("ptb.train.txt", "", ""), ("val.txt", ":valid", ""), ("yelp.test.txt", ":TEST", "4\t")],
)
def test_a_folder_is_read_in_its_publishers_layout(tmp_path, name, split, rating):
    (tmp_path / name).write_text(f"{rating} a u.s. _UNK \n{rating}it 's N\n")
    reading = read_folder(f"{tmp_path}{split}")
    assert reading.texts == ["a u.s. _UNK", "it 's N"] and reading.tokenised


def test_a_folder_without_the_split_says_what_it_looked_for(tmp_path):
    with pytest.raises(UserError, match=r"holds none of test\.txt, ptb\.test\.txt"):
        read_folder(f"{tmp_path}:test")


def test_a_published_corpus_keeps_its_tokens_unless_told_otherwise(tmp_path, small_recipe):
    (tmp_path / "train.txt").write_text("the well-known u.s. _UNK\nthe <unk> rose\n")

    def words(out, **settings):
        settings = small_recipe("lm") | settings
        model = apovae_core.train(tmp_path, tmp_path / out, recipe="lm", settings=settings, steps=1)
        return set(model._network.vocabulary.words[3:])

    assert words("a") == {"the", "well-known", "u.s.", "rose"}
    assert "well" in words("b", tokeniser="words")
