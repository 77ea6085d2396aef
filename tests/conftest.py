"""What every test shares: repeatable randomness, a private home, made-up text and a small model."""

import random

import pytest
import torch
from hypothesis import settings

import apovae_core
from apovae_core.explore.atlas import map_sentences
from apovae_core.training.named_recipes import RECIPES

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")
torch.set_num_threads(1)

LOOKS = ["small", "tall", "happy", "tired"]
SUBJECTS = ["dog", "cat", "horse", "man", "woman", "girl", "boy", "farmer"]
ACTIONS = [
    "runs",
    "sleeps",
    "sings",
    "kicks a ball",
    "eats an apple",
    "carries a red basket",
    "watches the birds",
]
PLACES = ["in the park", "on the beach", "near a river", "behind the old barn"]
TIMES = ["at night", "during a storm", "while the band plays"]


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("APOVAE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def sentences():
    """400 different sentences, from "A dog runs." to about fifteen words."""
    chance, found = random.Random(0), {}
    while len(found) < 400:
        look, place, time = (chance.choice([*x, *[""] * len(x)]) for x in (LOOKS, PLACES, TIMES))
        parts = ["A", look, chance.choice(SUBJECTS), chance.choice(ACTIONS), place, time]
        found[" ".join(filter(None, parts)) + "."] = None
    return list(found)


@pytest.fixture(scope="session")
def small_settings():
    """Settings under which any recipe takes a step in milliseconds."""
    return dict(
        latent=48,
        width=48,
        encoder_hidden=8,
        hidden=48,
        planes=8,
        roles=4,
        critic_hidden=16,
        critic_layers=1,
        max_length=20,
        batch=24,
        rate=0.02,
        map_size=60,
    )


@pytest.fixture(scope="session")
def small_recipe(small_settings):
    """Those settings, fitted to a named recipe."""

    def settings(name):
        if name.startswith("tree"):
            return small_settings
        own = {"sa-vae": dict(refine_steps=2), "lag-vae": dict(lag_steps=2, rate=0.5)}
        common = dict(latent=8, encoder_hidden=24, critic_steps=1, pseudo_inputs=10, dropout=0)
        return (
            {k: v for k, v in small_settings.items() if k != "planes"} | common | own.get(name, {})
        )

    return settings


@pytest.fixture(scope="session")
def tiny_model(sentences, small_settings, tmp_path_factory):
    """A `tree` model of `sentences`. Its folder is shared, so copy it before changing it."""
    folder = tmp_path_factory.mktemp("models") / "tiny"
    return apovae_core.train(sentences, folder, settings=small_settings, steps=250, device="cpu")


@pytest.fixture(scope="session")
def atlas(tiny_model, sentences):
    return map_sentences(tiny_model, sentences)


@pytest.fixture(scope="session")
def task_files(sentences, tmp_path_factory):
    """Made-up text of each task's kind."""
    folder = tmp_path_factory.mktemp("tasks")
    files = {"transfer": folder / "moods.csv", "dialogue": folder / "talks.txt"}
    moods = [("happy", "glad"), ("tired", "weary")] * (len(sentences) // 2)
    rows = (f"A {word}{s[1:]},{label}" for s, (word, label) in zip(sentences, moods, strict=True))
    files["transfer"].write_text("\n".join(["text,label", *rows]))
    talks = (" __eou__ ".join(sentences[i : i + 4]) for i in range(0, len(sentences), 4))
    files["dialogue"].write_text("\n".join(talks))

    return files


@pytest.fixture(scope="session")
def train_for_task(task_files, small_recipe):
    """Trains a transfer or dialogue recipe for a few steps."""

    def train(recipe, out, steps=6, **options):
        settings = small_recipe(recipe) | dict(map_size=20)
        file = task_files[RECIPES[recipe].task]
        return apovae_core.train(
            file,
            out,
            recipe=recipe,
            start_from="scratch",
            settings=settings,
            steps=steps,
            device="cpu",
            **options,
        )

    return train
