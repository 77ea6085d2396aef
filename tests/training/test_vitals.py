"""What a run warns of, and how it stops when the machine runs short."""

import errno
import os
from types import SimpleNamespace

import psutil
import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.model.manifest import read_manifest
from apovae_core.progress import silent
from apovae_core.training import run
from apovae_core.training.material import Material
from apovae_core.training.request import Request
from apovae_core.training.watcher import Watcher


@pytest.fixture
def remarks_of(small_settings, tmp_path):
    def train(texts, valid, recipe, steps, on_check=lambda check: None, **changes):
        remarks, settings = [], small_settings | dict(map_size=1, beam=1) | changes
        request = Request(recipe, settings, steps=steps, save_every=20, device="cpu")
        watcher = Watcher(silent, remarks.append, on_check)
        run.train(Material(texts, valid, []), tmp_path, request, False, watcher)
        return " ".join(remarks)

    return train


def test_a_heavy_kl_term_without_warm_up_brings_the_warning_of_collapse(remarks_of, sentences):
    heavy = dict(kl_schedule="constant", beta=20, critic_rate=0.01, critic_steps=2, latent=4)
    remarks = remarks_of(sentences, [], "apo-vae", 80, **heavy)
    assert "Posterior collapse" in remarks and "KL" in remarks and "units active" in remarks


def test_learning_a_few_sentences_by_heart_brings_the_warning_of_overfitting(remarks_of, sentences):
    remarks = remarks_of(sentences[:6], sentences[6:26], "apo-vae", 120, critic_steps=1, dropout=0)
    assert "Overfitting: the held-out loss has risen" in remarks


def test_a_healthy_run_brings_no_warning(remarks_of, sentences):
    assert "Warning" not in remarks_of(sentences[20:], sentences[:20], "tree", 100)


def fill_disk(monkeypatch):
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", refuse)


def use_up_memory(monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=0))


@pytest.mark.parametrize(
    ("shortage", "cause"), [(fill_disk, "No space left"), (use_up_memory, "ran out of memory")]
)
def test_a_shortage_stops_the_run_with_its_cause_and_keeps_the_last_save(
    remarks_of, sentences, tmp_path, monkeypatch, shortage, cause
):
    with pytest.raises(UserError, match=cause):
        remarks_of(sentences, [], "tree", 60, lambda check: shortage(monkeypatch))
    assert read_manifest(tmp_path).steps == 20
    assert apovae_core.load(tmp_path).encode(["A dog runs."]).isfinite().all()
    kept = {path.name for path in tmp_path.iterdir()} - {"training.lock"}
    assert kept == {"model.json", "weights.safetensors", "checkpoint.safetensors"}


def test_held_out_sentences_are_a_tenth_at_most_and_leave_no_repeat_behind(sentences):
    split = Material(sentences * 2, [], []).holding_out(200, seed=0)
    kept, held_out = split.sentences, split.valid
    assert len(held_out) == 40 and len(kept) == 720 and not set(kept) & set(held_out)
