"""Recipes, schedules and devices."""

import pytest
import torch

from apovae_core import UserError
from apovae_core.training.checkpoint import Position
from apovae_core.training.hardware import choose_device, using_threads
from apovae_core.training.loop import Budget
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.recipes import Recipe, resolve_recipe
from apovae_core.training.schedules import kl_weight, learning_rate


@pytest.mark.parametrize("name", RECIPES)
def test_a_named_recipe_uses_only_real_settings(name):
    assert RECIPES[name].settings.keys() <= Recipe.model_fields.keys()
    assert resolve_recipe(name, {}).name == name


def test_settings_may_be_given_as_typed():
    recipe = resolve_recipe("tree", dict(bits="8", chain="0.5,0.25", rate="1e-2", batch="7"))
    assert (recipe.bits, recipe.chain, recipe.rate, recipe.batch) == (8, (0.5, 0.25), 0.01, 7)


def test_shares_that_add_up_to_one_are_not_refused_for_rounding():
    shares = dict(ancestors=0.34, descendants=0.56, prose=0.1, late_descendants=0, late_prose=0)
    assert resolve_recipe("tree", shares).prose == 0.1


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("bush", {}, "no recipe 'bush'. Choose tree, apo-vae"),
        ("tree", dict(name="bush"), "no recipe 'bush'"),
        ("tree", dict(curvture=1), "no setting 'curvture'. Try: curvature"),
        ("tree", dict(zzz=1, yyy=2, xxx=3, www=4), "no setting 'zzz'. Try: adversary, alpha"),
        ("tree", dict(curvature=-1), "curvature: .* greater than or equal to 0"),
        ("tree", dict(rate="nan"), "rate: .* finite"),
        ("tree", dict(batch="many"), "batch: .* integer"),
        ("tree", dict(bits=4), "bits: .* 8 or 16"),
        ("tree", dict(chain=""), "chain"),
        ("tree", dict(ancestors=0.9), "add up to over 1"),
        (
            "tree",
            dict(posterior="implicit", prior="normal"),
            "steered decoder needs posterior=tree",
        ),
        ("vmf-vae", dict(curvature=1), "posterior=vmf needs curvature=0"),
        ("ae", dict(prior="normal"), "posterior=point needs prior=none"),
        ("ivae", dict(refine_steps=2), "refine_steps needs posterior=gaussian"),
        ("ivae", dict(lag_steps=2), "lag_steps needs divergence=exact"),
        ("vmf-vae", dict(least_information=2), "needs a normal posterior"),
        ("lm", dict(alpha=1), "alpha does not go with"),
        ("apo-vae", dict(grafts=0.1), "need posterior=tree"),
    ],
)
def test_a_bad_recipe_is_refused_in_one_line(name, settings, cause):
    with pytest.raises(UserError, match=cause) as refusal:
        resolve_recipe(name, settings)
    assert "\n" not in str(refusal.value)


def test_settings_override_a_file_and_the_file_its_named_recipe(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('name = "apo-vae"\nlatent = 4\nbatch = 5\n', encoding="utf-8-sig")
    recipe = resolve_recipe(path, dict(batch=6))
    assert (recipe.decoder, recipe.latent, recipe.batch) == ("lstm", 4, 6)


@pytest.mark.parametrize("content", [b"latent: 4", b"\xff\xfe"])
def test_a_file_that_is_not_toml_is_refused_by_name(tmp_path, content):
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(UserError, match=r"mine\.toml is not a TOML file"):
        resolve_recipe(tmp_path / "mine.toml", {})


def test_the_rate_warms_up_holds_and_cools_to_nothing():
    recipe = resolve_recipe("tree", dict(rate=1, cooldown=0.5))
    rates = [learning_rate(recipe, step, step / 1000) for step in (0, 49, 500, 750, 1000)]
    assert rates == pytest.approx([0.02, 1, 1, 0.5, 0])


def test_a_cyclical_rate_falls_on_a_cosine_and_starts_again():
    recipe = resolve_recipe("vae", dict(rate=1, rate_cycles=2))
    rates = [learning_rate(recipe, 100, at) for at in (0, 0.25, 0.499, 0.5, 0.625)]
    assert rates == pytest.approx([1, 0.5, 0, 1, 0.854], abs=1e-3)


@pytest.mark.parametrize(
    ("settings", "weights"),
    [
        (dict(kl_schedule="constant"), [2, 2, 2, 2, 2]),
        (dict(kl_schedule="monotonic"), [0, 0.5, 1, 2, 2]),
        (dict(kl_schedule="monotonic", kl_floor=0.1), [0.2, 0.65, 1.1, 2, 2]),
        (dict(kl_schedule="monotonic", kl_shape="cosine"), [0, 0.293, 1, 2, 2]),
        (dict(kl_schedule="monotonic", kl_shape="sigmoid"), [0.005, 0.095, 1, 2, 2]),
        (dict(kl_schedule="cyclical", kl_cycles=2), [0, 1, 2, 0, 2]),
        (dict(kl_schedule="monotonic", kl_delay=0.2, kl_floor=0.5), [0, 0, 1.125, 1.75, 2]),
    ],
)
def test_beta_follows_its_schedule(settings, weights):
    recipe = resolve_recipe("tree", dict(beta=2, kl_rise=0.5) | settings)
    found = [kl_weight(recipe, at) for at in (0, 0.125, 0.25, 0.5, 1)]
    assert found == pytest.approx(weights, abs=1e-3)


@pytest.mark.parametrize(
    ("steps", "minutes", "used"), [(100, None, 0.1), (None, 2, 0.25), (100, 2, 0.25), (5, 2, 1)]
)
def test_a_budget_follows_its_nearer_limit(steps, minutes, used):
    at = Position(fingerprint="", bfloat16=False, step=10, seconds=30)
    assert Budget(steps, minutes).used(at) == used


@pytest.fixture
def gpus(monkeypatch):
    def pretend(count):
        monkeypatch.setattr(torch.cuda, "device_count", lambda: count)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: count > 0)

    return pretend


@pytest.mark.parametrize(
    ("count", "name", "chosen"),
    [(0, "auto", "cpu"), (1, "auto", "cuda"), (1, "cpu", "cpu"), (2, "cuda:1", "cuda:1")],
)
def test_devices_by_name(gpus, count, name, chosen):
    gpus(count)
    assert choose_device(name) == torch.device(chosen)


@pytest.mark.parametrize("name", ["", "gpu", "mps", "cuda:", "cuda:x", "cuda:-1", "cuda:01"])
def test_a_name_that_is_no_device_gets_the_choices(gpus, name):
    gpus(2)
    with pytest.raises(UserError, match="Choose auto, cpu, cuda or cuda:N"):
        choose_device(name)


@pytest.mark.parametrize(("count", "name"), [(0, "cuda"), (1, "cuda:1")])
def test_a_gpu_that_is_not_there_is_refused(gpus, count, name):
    gpus(count)
    with pytest.raises(UserError, match=f"finds no device '{name}'"):
        choose_device(name)


def test_threads_and_denormals_are_restored_after_a_failure():
    before = torch.get_num_threads()
    with pytest.raises(KeyboardInterrupt), using_threads(before + 1):
        raise KeyboardInterrupt
    assert torch.get_num_threads() == before
    assert torch.tensor(1e-30) * 1e-10 > 0
