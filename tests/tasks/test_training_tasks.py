"""Every transfer and dialogue recipe trains, loads and answers, and refuses what it cannot do."""

import pytest

import apovae_core
from apovae_core import UserError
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


def test_one_label_is_too_few(sentences, tmp_path):
    file = tmp_path / "one.csv"
    file.write_text("text,label\n" + "".join(f"{text},glad\n" for text in sentences))
    with pytest.raises(UserError, match="glad"):
        apovae_core.train(file, tmp_path / "model", recipe="arae", steps=1)
