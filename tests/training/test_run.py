"""Whole runs: learning, resuming, awkward text and failure."""

import json
import math

import pytest
import safetensors
import safetensors.torch
import torch

import apovae_core
from apovae_core import UserError
from apovae_core.model.manifest import read_manifest
from apovae_core.training import objective

RECIPES = ["tree", "apo-vae"]
CHECKPOINT = "checkpoint.safetensors"


@pytest.fixture
def train(sentences, small_settings, tmp_path):
    def run(texts=sentences[:100], name="run", settings=None, **options):
        small = small_settings | dict(map_size=1, max_length=12, beam=1, critic_steps=1)
        options = dict(steps=4, device="cpu", settings=small | (settings or {})) | options
        return apovae_core.train(texts, tmp_path / name, **options)

    return run


def interrupt(report):
    raise KeyboardInterrupt


@pytest.fixture
def interrupted(train, tmp_path):
    """The folder of a run that was stopped at its first save."""
    with pytest.raises(KeyboardInterrupt):
        train(save_every=1, on_save=interrupt)
    return tmp_path / "run"


def test_a_trained_tree_writes_its_sentences_back(tiny_model, sentences):
    decoded = tiny_model.decode(tiny_model.encode(sentences[:100]))
    assert sum(a == b for a, b in zip(decoded, sentences, strict=False)) >= 85


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_loss_falls_on_training_and_held_out_text(train, sentences, recipe):
    reports = []
    train(recipe=recipe, steps=45, save_every=10, valid=sentences[-5:], on_save=reports.append)
    assert [report["step"] for report in reports] == [10, 20, 30, 40, 45]
    for key in ("loss", "valid_loss"):
        assert reports[-1][key] < 0.8 * reports[0][key]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_resumed_run_has_the_very_same_weights_as_an_unbroken_one(train, tmp_path, recipe):
    train(name="whole", recipe=recipe, steps=8)
    with pytest.raises(KeyboardInterrupt):
        train(recipe=recipe, steps=8, save_every=3, on_save=interrupt)
    reports = []
    train(recipe=recipe, steps=8, save_every=1, resume=True, on_save=reports.append)
    assert reports[0]["step"] == 4
    whole, resumed = (
        safetensors.torch.load_file(tmp_path / name / CHECKPOINT) for name in ("whole", "run")
    )
    torch.testing.assert_close(resumed, whole, atol=0, rtol=0)


def test_the_seed_decides_the_model_and_the_callers_random_numbers_are_left_alone(train):
    before = torch.get_rng_state()
    first, second = (train(name=str(seed), seed=seed, steps=1).encode(["dog"]) for seed in (0, 1))
    assert not torch.allclose(first, second)
    assert torch.equal(torch.get_rng_state(), before)


def test_an_interrupted_run_leaves_a_model_that_loads(interrupted):
    assert apovae_core.load(interrupted).encode(["A dog runs."]).isfinite().all()


def test_a_model_is_never_overwritten(train, interrupted):
    with pytest.raises(UserError, match="already holds a model"):
        train()


def test_resuming_needs_a_checkpoint(train):
    with pytest.raises(UserError, match="no checkpoint"):
        train(resume=True)


@pytest.mark.parametrize(
    "change",
    [
        dict(seed=1),
        dict(texts=["A dog."]),
        dict(settings={"rate": 0.5}),
        dict(pairs=[("a b", "a")]),
        dict(recipe="apo-vae"),
    ],
    ids=lambda change: next(iter(change)),
)
def test_resuming_another_run_is_refused(train, interrupted, change):
    with pytest.raises(UserError, match="trained with another"):
        train(resume=True, **change)


def test_resuming_may_change_what_changes_no_weight(train, interrupted):
    train(resume=True, settings=dict(beam=2, description="Farm life."))
    assert read_manifest(interrupted).architecture.description == "Farm life."


def test_a_truncated_checkpoint_is_refused_by_name(train, interrupted):
    path = interrupted / CHECKPOINT
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UserError, match=f"{CHECKPOINT} is truncated"):
        train(resume=True)


@pytest.mark.parametrize(
    ("version", "lost", "cause"),
    [(2, None, "has format 2, which needs a newer"), (1, "network/decoder.bias", "does not fit")],
)
def test_another_versions_checkpoint_is_refused_by_name(train, interrupted, version, lost, cause):
    path = interrupted / CHECKPOINT
    with safetensors.safe_open(path, "pt") as file:
        position = json.loads(file.metadata()["position"]) | {"format": version}
    tensors = safetensors.torch.load(path.read_bytes())
    tensors.pop(lost, None)
    path.write_bytes(safetensors.torch.save(tensors, {"position": json.dumps(position)}))
    with pytest.raises(UserError, match=f"{CHECKPOINT} {cause}"):
        train(resume=True)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    ("texts", "settings"),
    [
        ([f"Dog {i} runs in the park." for i in range(33)], dict(batch=32)),
        (["A dog runs."], {}),
        (["the"], dict(batch=1)),
        (["A dog runs.", "Dog sleeps"], dict(min_count=2)),
        (["A dog runs.", "the dog runs and " * 2500], {}),
    ],
    ids=["33 in batches of 32", "one sentence", "one stop word", "one known word", "10,000 words"],
)
def test_awkward_text_trains(train, recipe, texts, settings):
    reports = []
    model = train(texts, recipe=recipe, settings=settings, steps=3, on_save=reports.append)
    assert 0 <= reports[-1]["loss"] < 200  # nats a sentence, so the long line was cut
    assert all(model.decode(model.encode(texts[:2])))


def test_text_with_no_word_to_learn_is_refused_before_training(train, tmp_path):
    with pytest.raises(UserError, match="no word: none occurs min_count=5 times"):
        train(["A dog runs.", "Cats sleep"], settings=dict(min_count=5))
    assert not (tmp_path / "run" / "model.json").exists()


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_largest_rates_and_curvature_give_finite_losses_or_a_clear_stop(train, recipe):
    reports, settings = [], dict(rate=1, critic_rate=1, curvature=10)
    try:
        train(recipe=recipe, settings=settings, steps=30, save_every=10, on_save=reports.append)
    except UserError as stop:
        assert "diverged" in str(stop)
    else:
        assert len(reports) == 3
    assert all(math.isfinite(report["loss"]) for report in reports)


@pytest.mark.parametrize("rate", [math.nan, 1e6], ids=["not a number", "too large to store"])
@pytest.mark.parametrize("good_steps", [0, 2])
def test_divergence_stops_and_keeps_only_a_good_save(
    train, tmp_path, monkeypatch, rate, good_steps
):
    monkeypatch.setattr(
        objective, "learning_rate", lambda _, step, __: 0.01 if step < good_steps else rate
    )
    with pytest.raises(UserError, match=r"diverged by step .* lower rate"):
        train(steps=10, save_every=2)
    if good_steps:
        assert read_manifest(tmp_path / "run").steps == good_steps
        assert apovae_core.load(tmp_path / "run").encode(["dog"]).isfinite().all()
    else:
        assert not (tmp_path / "run" / "model.json").exists()


def test_a_run_ends_when_its_minutes_are_spent(train):
    assert 1 <= read_manifest(train(steps=10**6, minutes=0.001)._folder).steps < 1000


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("recipe", RECIPES)
def test_a_run_on_cuda_learns_and_resumes_and_its_model_works_on_the_cpu(train, sentences, recipe):
    reports = []
    options = dict(recipe=recipe, device="cuda", save_every=10, valid=sentences[-5:])
    train(steps=20, on_save=reports.append, **options)
    model = train(steps=60, resume=True, on_save=reports.append, **options)
    assert reports[-1]["loss"] < 0.8 * reports[0]["loss"]
    z = apovae_core.load(model._folder).encode(sentences[:2])
    assert z.device.type == "cpu" and all(model.decode(z))
