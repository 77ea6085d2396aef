"""What users stored with a released version must open in every later one.

`home-1` is an APOVAE_HOME of format 1, and `home-1.json` what its models then answered. Never write
either again: a new format gets a new folder beside them.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch

import apovae_core
from apovae_core.catalog import named_models
from apovae_core.comparison.results import read_results
from apovae_core.comparison.table import summarise
from apovae_core.comparison.votes import read_votes
from apovae_core.explore.opening import read_opening_map
from apovae_core.model.manifest import read_manifest
from apovae_core.runs import archive, launch
from apovae_core.runs.folder import RunFolder
from apovae_core.runs.workspace import Workspace

HERE = Path(__file__).parent
ANSWERS = json.loads((HERE / "home-1.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def space(tmp_path, monkeypatch):
    monkeypatch.setenv("APOVAE_HOME", str(shutil.copytree(HERE / "home-1", tmp_path / "home")))
    return Workspace()


def run_to_its_end(folder):
    launch.resume(folder)
    if process := folder.process():
        process.wait(300)
    assert folder.state() == "finished", folder.failure()


@pytest.mark.parametrize("name", ANSWERS)
def test_a_model_gives_the_points_and_sentences_that_it_gave(name):
    model, then = apovae_core.load(name), ANSWERS[name]
    z = model.encode(then["sentences"], **then["told"])
    torch.testing.assert_close(z, torch.tensor(then["z"], dtype=z.dtype), atol=1e-4, rtol=0)
    assert model.decode(z, **then["told"]) == then["decoded"]


@pytest.mark.parametrize("name", ["farm", "moods", "talker"])
def test_a_finished_model_opens_on_its_map_and_can_be_passed_on(name, space):
    folder = RunFolder(named_models()[name])
    stored = json.loads((folder.path / "map.json").read_bytes())
    assert read_opening_map(apovae_core.load(name)).texts == stored["texts"]
    content = archive.pack(folder, with_sentences=folder.sentences.exists())
    assert archive.unpack(space, content, "copy.zip").state() == "finished"


def test_a_run_keeps_its_order_text_and_curves(space):
    folder = RunFolder(space.models / "farm")
    assert (folder.state(), folder.order().request.steps) == ("finished", 300)
    assert folder.status().checks[-1]["step"] == 300 and folder.status().dots
    assert len(apovae_core.read(folder.sentences)) == 120


def test_a_stopped_run_goes_on_from_its_checkpoint(space):
    folder = RunFolder(space.models / "stopped")
    assert folder.state() == "stopped"
    order, saved = folder.order(), read_manifest(folder.path).steps
    order.request = replace(order.request, steps=saved + 2, save_every=1)
    folder.write_order(order)
    before = [check["step"] for check in folder.status().checks]
    run_to_its_end(folder)
    assert [check["step"] for check in folder.status().checks] == [*before, saved + 1, saved + 2]


def test_a_comparison_keeps_its_results_and_is_not_trained_again(space):
    (path,) = space.comparison_paths()
    (before,) = read_results(path)
    assert list(summarise([before])["recipe"]) == ["vae"] and before.figures["ppl_iw"] > 1
    (path / "finished").unlink()
    run_to_its_end(RunFolder(path))
    (after,) = read_results(path)
    assert (after.figures, after.curve) == (before.figures, before.curve)


def test_votes_are_read(space):
    (vote,), damaged = read_votes(space.votes, "talker", "talker")
    assert (list(vote.verdicts.values()), damaged) == (["first", "tie", "second"], 0)
