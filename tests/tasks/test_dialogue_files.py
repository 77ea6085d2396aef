"""Each layout of the same dialogues reads the same."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apovae_core import UserError
from apovae_core.text.dialogues import dialogues_in, turns_in
from apovae_core.text.reading import read_file

TALKS = [["How are you today?", "I am quite well."], ["Where is the dog?", "It is in the park."]]
LAYOUTS = {
    "lines.txt": "\n".join(" __eou__ ".join(talk) for talk in TALKS),
    "paragraphs.txt": "\n\n".join("\n".join(talk) for talk in TALKS),
    "speakers.txt": "\n\n".join(f"A: {asked}\nB: {answer}" for asked, answer in TALKS),
    "pairs.csv": "Prompt;Reply\n" + "\n".join(";".join(talk) for talk in TALKS),
    "rows.csv": "Dialogue ID,text\n"
    + "\n".join(f"{number},{turn}" for number, talk in enumerate(TALKS) for turn in talk),
    "lists.jsonl": "\n".join(json.dumps({"dialog": talk}) for talk in TALKS),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_layouts_agree(name, tmp_path):
    (tmp_path / name).write_text(LAYOUTS[name])
    dialogues = dialogues_in(read_file(tmp_path / name))
    assert [[turn.text for turn in turns] for turns in dialogues] == TALKS


def test_a_list_of_sentences_is_no_dialogue(tmp_path):
    (tmp_path / "plain.txt").write_text("A dog runs.\nA cat sings.\n")
    with pytest.raises(UserError, match="no dialogue"):
        dialogues_in(read_file(tmp_path / "plain.txt"))


@given(st.lists(st.text("abc?", min_size=1)), st.sampled_from(["__eou__", "  __EOU__ "]))
def test_joined_turns_come_apart(turns, separator):
    assert turns_in(separator.join(turns) + separator) == turns
