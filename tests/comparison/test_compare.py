"""Comparisons: equal runs, a folder that resumes, and early refusals."""

import json

import pandas as pd
import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.comparison import run
from apovae_core.comparison.plan import Plan
from apovae_core.comparison.results import read_results
from apovae_core.training.watcher import Stopped


@pytest.fixture
def compare(sentences, small_recipe, tmp_path):
    def call(out="out", settings=(), **options):
        small = small_recipe("vae") | dict(map_size=1, max_length=14) | dict(settings)
        usual = dict(recipes=["vae"], seeds=1, steps=4, samples=2, skip=["rays", "generation"])
        return apovae_core.compare(sentences, tmp_path / out, settings=small, **usual | options)

    return call


def test_every_recipe_value_and_seed_gets_a_row_a_model_and_a_curve(compare, tmp_path):
    rows = compare(recipes=["vae", "ivae"], seeds=2, sweep={"beta": [0.5, 1]})
    assert rows[["recipe", "beta", "seed"]].to_numpy().tolist() == [
        [recipe, beta, seed]
        for seed in (0, 1)
        for recipe in ("vae", "ivae")
        for beta in ("0.5", "1")
    ]
    assert rows["tokens"].nunique() == 1 and rows["ppl_elbo"].nunique() == 8
    assert rows["ppl_dual"].notna().tolist() == [False, False, True, True] * 2
    out = tmp_path / "out"
    table = pd.read_csv(out / "table.csv")
    assert table["recipe"][0] == "vae beta=0.5" and table["seeds"].tolist() == [2] * 4
    assert pd.read_csv(out / "curves.csv")["step"].tolist() == [1, 2, 3, 4] * 8
    assert "no valid perplexity" in (out / "table.md").read_text(encoding="utf-8")
    assert apovae_core.load(out / "ivae,beta=1" / "seed-1").space == "flat"


def test_its_figures_are_those_of_evaluate(compare, sentences, tmp_path):
    test = ["A tall dog sings.", "A cat eats a ball at night."]
    (row,) = compare(test=test, skip=[]).to_dict("records")
    model = tmp_path / "out" / "vae" / "seed-0"
    (alone,) = apovae_core.evaluate(model, test, samples=2, reference=sentences).to_dict("records")
    assert row == {"recipe": "vae", "seed": 0, "steps": 4, **alone}


@pytest.mark.parametrize("recipe", ["apo-vae-vamp", "lag-vae"])
def test_a_stopped_comparison_ends_as_an_unbroken_one(compare, tmp_path, monkeypatch, recipe):
    two_steps_an_epoch = dict(batch=180, hidden=8, lag_steps=2 * (recipe == "lag-vae"))
    options = dict(recipes=["vae", recipe], steps=6, settings=two_steps_an_epoch)
    unbroken, write = compare("whole", **options), run.write_result

    def stop_midway(folder, result):
        write(folder, result)
        if result.recipe == recipe and len(result.curve) == 5:
            raise Stopped

    with monkeypatch.context() as patch, pytest.raises(Stopped):
        patch.setattr(run, "write_result", stop_midway)
        compare(**options)
    pd.testing.assert_frame_equal(compare(**options), unbroken)
    assert len(read_results(tmp_path / "out")[-1].curve) == 6


def test_finished_runs_are_kept_and_only_measured_again_if_the_measure_changes(compare, tmp_path):
    first = compare()
    weights = tmp_path / "out" / "vae" / "seed-0" / "weights.safetensors"
    written = weights.stat().st_mtime_ns
    assert compare(seeds=2)["ppl_iw"][0] == first["ppl_iw"][0]
    assert compare(samples=3)["ppl_iw"][0] != first["ppl_iw"][0]
    assert weights.stat().st_mtime_ns == written


def test_a_trained_model_is_measured_beside_the_recipes(compare, tiny_model):
    rows = compare(models=[tiny_model])
    assert rows[["recipe", "steps"]].to_numpy().tolist() == [["vae", 4], ["tiny (tree)", 250]]


@pytest.mark.parametrize("change", [dict(steps=5), dict(settings=dict(rate=0.5))])
def test_a_folder_of_other_runs_is_refused_and_left_alone(compare, tmp_path, change):
    compare()
    before = read_results(tmp_path / "out")
    with pytest.raises(UserError, match="holds vae with another text, other settings"):
        compare(**change)
    assert read_results(tmp_path / "out") == before


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (dict(recipes=[]), "nothing to compare"),
        (dict(recipes=["vae", "bush"]), "no recipe 'bush'"),
        (dict(recipes=["vae", "vae"]), "the same name"),
        (dict(sweep={"betta": [1]}), "no setting 'betta'. Try: beta"),
        (dict(sweep={"beta": [1, -1]}), "vae: Bad setting: beta"),
        (dict(sweep={"beta": []}), "no values"),
        (dict(sweep={"rate": [0.1]}), "both set and swept"),
        (dict(sweep={"beta": range(40)}, seeds=30), "1,200 runs"),
        (dict(sweep={"alpha": [0, 1]}), "alpha needs"),
        (dict(skip=["everything"]), "no part to skip"),
        (dict(models=["nobody"]), "no model 'nobody'"),
        (dict(seeds=0), "seeds must be"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(compare, tmp_path, options, cause):
    with pytest.raises(UserError, match=cause):
        compare(**options)
    assert not (tmp_path / "out").exists()


def test_a_result_of_a_later_format_is_refused(compare, tmp_path):
    compare()
    path = tmp_path / "out" / "vae" / "seed-0" / "result.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"format": 2}))
    with pytest.raises(UserError, match="needs a newer"):
        compare()


def test_a_plan_as_flags():
    plan = Plan(["vae", "lm"], ["ptb"], settings={"rate": 0.1}, sweep={"beta": ["1", "2"]})
    assert " ".join(plan.flags()) == (
        "--recipes=vae,lm --model=ptb --seeds=3 --steps=1000 --samples=50 --set=rate=0.1 "
        "--sweep=beta=1,2"
    )


def test_the_table_never_mixes_figures_from_different_texts(compare, tmp_path):
    compare(seeds=2, test=["A dog runs."])
    compare(seeds=1, test=["A tall cat sings at night."])
    table = pd.read_csv(tmp_path / "out" / "table.csv")
    assert table[["seeds", "tokens"]].to_numpy().tolist() == [[1, 8]]


def test_models_in_folders_of_the_same_name_are_told_apart(compare, tmp_path):
    compare(recipes=["vae", "lm"])
    models = [tmp_path / "out" / name / "seed-0" for name in ("vae", "lm")]
    rows = compare("again", recipes=[], models=models)
    assert rows["recipe"].tolist() == ["vae/seed-0 (vae)", "lm/seed-0 (lm)"]
    assert "may have seen this text" in (tmp_path / "again" / "table.md").read_text(
        encoding="utf-8"
    )


def test_a_run_that_diverges_is_named_and_the_others_go_on(compare, tmp_path, capsys):
    wild = dict(optimiser="sgd", rate=1, clip=1e30, kl_schedule="constant")
    for _ in range(2):
        rows = compare(settings=wild, sweep={"beta": ["1e12", 1]})
        assert rows["ppl_iw"].isna().tolist() == [True, False]
        assert "vae beta=1e12, seed 0: Warning: training diverged" in capsys.readouterr().err
    assert "Diverged, and left out: vae beta=1e12" in (tmp_path / "out" / "table.tex").read_text(
        "utf-8"
    )
