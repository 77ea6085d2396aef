"""Runs in real processes of their own."""

import os
import time
from dataclasses import replace

import pytest
import safetensors.torch
import torch

import apovae_core
from apovae_core import UserError
from apovae_core.catalog import CHECKPOINT_FILE, named_models, users_shelf
from apovae_core.model.manifest import read_manifest
from apovae_core.runs import launch, shelf
from apovae_core.runs.folder import ACTIVE, RunFolder, model_folders
from apovae_core.runs.records import Order
from apovae_core.runs.workspace import Workspace
from apovae_core.sources import listed
from apovae_core.training.request import Request

ENDLESS = 10**8


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def ended(folder):
    wait_until(lambda: folder.state() not in ACTIVE)
    return folder.state()


@pytest.fixture
def settings(small_settings):
    return small_settings | dict(map_size=2, beam=1)


@pytest.fixture
def start(sentences, settings):
    def run(name, steps, **changes):
        request = Request(settings=settings | changes, steps=steps, save_every=10, threads=1)
        return launch.start(
            Workspace(), name, replace(request, device="cpu"), listed(sentences), "farm.txt"
        )

    return run


def test_a_run_that_is_killed_and_resumed_ends_with_the_weights_of_an_unbroken_one(
    start, sentences, settings, tmp_path
):
    folder = start("killed", steps=120)
    wait_until(folder.has_checkpoint)
    folder.process().kill()
    assert ended(folder) == "interrupted"
    assert read_manifest(folder.path).steps < 120 and "killed" not in named_models()

    launch.resume(RunFolder(folder.path))  # as a restarted server would, knowing only the folder
    whole = tmp_path / "whole"
    apovae_core.train(sentences, whole, settings=settings, steps=120, threads=1, device="cpu")
    assert ended(folder) == "finished"
    ours, theirs = (safetensors.torch.load_file(p / CHECKPOINT_FILE) for p in (folder.path, whole))
    torch.testing.assert_close(ours, theirs, atol=0, rtol=0)
    steps = [check["step"] for check in folder.status().checks]
    assert steps == sorted(set(steps)) and steps[-1] == 120
    assert "killed" in named_models()


def test_runs_queue_and_stop_ends_one_alone_which_can_then_be_finished(start):
    first, second = start("first", ENDLESS), start("second", ENDLESS)
    wait_until(lambda: first.status().dots)
    assert (first.state(), second.state()) == ("running", "queued")
    assert first.status().rays and not second.status().checks
    for change in (shelf.delete, lambda folder: shelf.rename(folder, "third")):
        with pytest.raises(UserError, match="Stop it first"):
            change(first)

    launch.stop(first)
    assert (first.state(), second.state()) == ("stopped", "running")
    launch.stop(second)
    saved = read_manifest(first.path).steps
    launch.resume(first, finish_now=True)
    assert ended(first) == "finished"
    assert read_manifest(first.path).steps == saved


def test_a_run_that_fails_shows_the_cause(start):
    folder = start("wordless", steps=5, min_count=10**6)
    assert ended(folder) == "failed"
    assert folder.failure().startswith("The model would know no word")


def test_a_bad_setting_is_refused_before_there_is_a_folder(start):
    with pytest.raises(UserError, match="Bad setting"):
        start("bad", steps=5, latent="$(echo 2)")
    assert not model_folders(Workspace())


def test_a_full_queue_takes_no_more(start, monkeypatch):
    monkeypatch.setattr(launch, "MOST_RUNS", 1)
    start("first", ENDLESS)
    with pytest.raises(UserError, match="queue is full"):
        start("second", ENDLESS)
    assert [folder.name for folder in model_folders(Workspace())] == ["first"]


def test_a_process_that_has_since_got_a_runs_id_is_not_taken_for_it():
    with shelf.adding(users_shelf(), "old") as folder:
        folder.write_order(Order(request=Request(), source="", pid=os.getpid(), ticket="12ab"))
    assert shelf.named(users_shelf(), "old").process() is None
    assert shelf.named(users_shelf(), "old").state() == "interrupted"
