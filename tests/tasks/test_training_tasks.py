"""Every transfer and dialogue recipe trains, loads and answers, and refuses what it cannot do."""

import numpy as np
import pytest

import apovae_core
from apovae_core import UserError
from apovae_core.model.model import tokenised
from apovae_core.runs import archive
from apovae_core.runs.folder import RunFolder
from apovae_core.runs.workspace import Workspace
from apovae_core.training.named_recipes import RECIPES


def recipes_for(task):
    return [name for name, recipe in RECIPES.items() if recipe.task == task]


@pytest.mark.parametrize("recipe", recipes_for("transfer"))
def test_a_transfer_model_rewrites_toward_the_labels_it_knows(train_for_task, recipe, tmp_path):
    model = train_for_task(recipe, tmp_path)
    texts = ["A dog runs.", "A happy cat sings."]
    rows = apovae_core.transfer(tmp_path, texts, to="glad")
    assert list(rows["text"]) == texts
    assert rows.equals(apovae_core.transfer(model, texts, to="GLAD"))
    with pytest.raises(UserError, match=r"glad.*weary|weary.*glad"):
        apovae_core.transfer(model, texts, to="angry")
    with pytest.raises(UserError, match="dialogue"):
        apovae_core.reply(model, texts)


@pytest.mark.parametrize("recipe", recipes_for("dialogue"))
def test_a_dialogue_model_replies_alike_from_one_seed(train_for_task, recipe, tmp_path):
    model = train_for_task(recipe, tmp_path)
    contexts = ["A dog runs. __eou__ A cat sings."]
    rows = apovae_core.reply(tmp_path, contexts, n=3, seed=1)
    assert len(rows["replies"][0]) == 3
    assert rows.equals(apovae_core.reply(model, contexts, n=3, seed=1))
    with pytest.raises(UserError, match="empty"):
        apovae_core.reply(model, ["__eou__"])
    with pytest.raises(UserError, match="transfer"):
        apovae_core.transfer(model, contexts, to="glad")


def test_tree_dialogue_keeps_its_texts_phrases_even_through_an_archive(
    train_for_task, sentences, tmp_path
):
    train_for_task("tree-dialogue", tmp_path / "talker")
    content = archive.pack(RunFolder(tmp_path / "talker"), with_sentences=False)
    model = apovae_core.load(archive.unpack(Workspace(tmp_path), content, "copy.zip").path)
    rows = tokenised(model._network, [sentences[0], " ".join(sentences[0].split()[::-1])])
    known, backwards = model._phrases.unheard(rows.padded(np.arange(2)))
    assert known == 0 < backwards


def test_one_label_is_too_few(sentences, tmp_path):
    file = tmp_path / "one.csv"
    file.write_text("text,label\n" + "".join(f"{text},glad\n" for text in sentences))
    with pytest.raises(UserError, match="glad"):
        apovae_core.train(file, tmp_path / "model", recipe="arae", steps=1)


@pytest.mark.parametrize("recipe", ["tree-transfer", "apo-vae-transfer", "cvae-bow", "dialog-wae"])
def test_a_resumed_run_ends_with_the_weights_of_an_unbroken_one(train_for_task, recipe, tmp_path):
    def interrupt(check):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train_for_task(recipe, tmp_path / "broken", save_every=3, on_save=interrupt)
    train_for_task(recipe, tmp_path / "broken", resume=True)
    train_for_task(recipe, tmp_path / "whole")
    broken, whole = (tmp_path / name / "weights.safetensors" for name in ("broken", "whole"))
    assert broken.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize(
    ("recipe", "trivial", "figure"),
    [("arae", ["copy", "random"], "acc"), ("cvae", ["random", "retrieval"], "content_ratio")],
)
def test_a_comparison_has_the_tasks_figures_and_trivial_systems(
    task_files, small_recipe, recipe, trivial, figure, tmp_path
):
    file, settings = task_files[RECIPES[recipe].task], small_recipe(recipe) | dict(map_size=2)
    rows = apovae_core.compare(
        file, tmp_path, recipes=recipe, settings=settings, seeds=1, steps=2, samples=1, skip="rays"
    )
    assert list(rows["recipe"]) == [recipe, *trivial] and rows[figure][1:].notna().all()


def test_a_comparison_of_two_tasks_is_refused(task_files, tmp_path):
    with pytest.raises(UserError, match="arae is for transfer, and cvae is for dialogue"):
        apovae_core.compare(task_files["transfer"], tmp_path, recipes=["arae", "cvae"])
