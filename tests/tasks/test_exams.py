"""The tasks' figures, where a trivial system makes the right answer known."""

import apovae_core
from apovae_core.evaluation.dialogue import DialogueExam
from apovae_core.text.examples import Examples, Turn


def test_copying_keeps_every_word_and_reaches_no_label(train_for_task, sentences, tmp_path):
    model = train_for_task("arae", tmp_path / "model")
    for name, some in (("train.csv", sentences[:60]), ("test.csv", sentences[60:70])):
        rows = (f"Happy {text},glad\nTired {text},weary\n" for text in some)
        (tmp_path / name).write_text("text,label\n" + "".join(rows))
    figures = apovae_core.evaluate(
        model, tmp_path / "test.csv", reference=tmp_path / "train.csv", baselines=True
    ).set_index("system")
    assert round(figures.loc["copy", "self_bleu"]) == 100
    assert figures.loc["copy", "acc"] < 20 and figures.loc["random", "acc"] > 80


def test_retrieval_beats_chance_on_dialogues_it_has_seen(train_for_task, sentences, tmp_path):
    model = train_for_task("cvae", tmp_path / "model")
    talks = [f"{sentences[i]} __eou__ {sentences[i + 1]}" for i in range(0, 400, 2)]
    figures = apovae_core.evaluate(model, talks[:8], reference=talks, baselines=True)
    content = figures.set_index("system")["content"]
    assert content["retrieval"] == 1 > content["random"]


def test_a_repeated_dialogue_is_not_unseen_however_it_is_punctuated():
    def talks(*pairs):
        return Examples.of_dialogues([Turn(asked, "a"), Turn(said, "b")] for asked, said in pairs)

    known = talks(("Is it raining?", "It's pouring."), ("Any tea?", "Only coffee."))
    asked = talks(("is it raining", "It 's pouring !"), ("Any tea?", "Green or black?"))
    figures = DialogueExam(asked, known).baseline("retrieval")
    assert (figures["contexts"], figures["unseen_contexts"]) == (2, 1)
    assert (figures["content"], figures["unseen_content"]) == (0.5, 0)
