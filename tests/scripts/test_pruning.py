"""Pruning, on parses written out as word/tag/role/index of the head."""

import pytest

from ancestors.captions import caption_ancestors
from ancestors.lexicon import Usage
from ancestors.parsing import link
from ancestors.prose import prose_ancestors


def parsed(parse):
    rows = (word.split("/") for word in parse.split())
    return link((text, tag, role, int(head)) for text, tag, role, head in rows)


RIDING = """
    a/DT/det/2 young/JJ/amod/2 man/NN/nsubj/4 is/VBZ/aux/4 riding/VBG/ROOT/4 a/DT/det/6
    bike/NN/dobj/4 down/IN/prep/4 the/DT/det/9 street/NN/pobj/7 ././punct/4
"""


def pruned(parse):
    return caption_ancestors(parsed(parse), Usage([parsed(parse)]))


def test_link_builds_the_tree():
    words = parsed(RIDING)
    assert [word.text for word in words if word.head is None] == ["riding"]
    assert [word.text for word in words[4].having("nsubj", "dobj")] == ["man", "bike"]
    assert [word.text for word in words[7].subtree()] == ["down", "the", "street"]


def test_a_caption_grows_from_someone_by_one_phrase_at_a_time():
    assert pruned(RIDING) == [
        "there is someone .",
        "there is a man .",
        "a man is riding something .",
        "a man is riding a bike .",
        "a young man is riding a bike .",
        "a young man is riding a bike somewhere .",
    ]


def test_the_article_agrees_with_the_word_that_now_follows_it():
    ladder = pruned("an/DT/det/2 old/JJ/amod/2 dog/NN/nsubj/3 sleeps/VBZ/ROOT/3 ././punct/3")
    assert ladder == ["there is something .", "there is a dog .", "a dog sleeps ."]
    ladder = pruned("a/DT/det/2 big/JJ/amod/2 owl/NN/nsubj/3 sleeps/VBZ/ROOT/3 ././punct/3")
    assert ladder[1:] == ["there is an owl .", "an owl sleeps ."]


def test_a_plural_subject_gains_its_number_later():
    ladder = pruned("""
        two/CD/nummod/1 women/NNS/nsubj/2 sit/VBP/ROOT/2 on/IN/prep/2 a/DT/det/5 bench/NN/pobj/3
        ././punct/2
    """)
    assert ladder[:3] == ["there are people .", "there are women .", "there are two women ."]
    assert ladder[3:] == ["two women sit .", "two women sit on something ."]


def test_half_of_a_subject_is_never_left_with_a_plural_verb():
    ladder = pruned("""
        a/DT/det/1 man/NN/nsubj/6 and/CC/cc/1 a/DT/det/4 woman/NN/conj/1 are/VBP/aux/6
        dancing/VBG/ROOT/6 outside/RB/advmod/6 ././punct/6
    """)
    assert ladder == ["there are people .", "there is a man .", "a man and a woman are dancing ."]


def test_an_adjective_that_changes_its_nouns_meaning_stays():
    ladder = pruned("""
        a/DT/det/1 boy/NN/nsubj/2 eats/VBZ/ROOT/2 a/DT/det/5 hot/JJ/amod/5 dog/NN/dobj/2
        outside/RB/advmod/2 ././punct/2
    """)
    assert [rung for rung in ladder if "dog" in rung] == ["a boy eats a hot dog ."]


def test_a_verb_that_needs_its_phrase_never_ends_a_sentence():
    ladder = pruned("""
        a/DT/det/1 girl/NN/nsubj/2 looks/VBZ/ROOT/2 at/IN/prep/2 a/DT/det/5 man/NN/pobj/3
        ././punct/2
    """)
    assert [rung for rung in ladder if "looks" in rung] == ["a girl looks at someone ."]


def test_clothes_that_the_parser_made_a_second_subject_go_with_their_phrase():
    ladder = pruned("""
        a/DT/det/1 man/NN/nsubj/7 in/IN/prep/1 a/DT/det/4 hat/NN/pobj/2 and/CC/cc/1
        boots/NNS/conj/1 sings/VBZ/ROOT/7 ././punct/7
    """)
    assert ladder[2:] == ["a man sings .", "a man in a hat sings ."]


def test_a_caption_with_no_verb_is_pruned_as_a_noun_phrase():
    ladder = pruned("""
        a/DT/det/2 brown/JJ/amod/2 dog/NN/ROOT/2 on/IN/prep/2 a/DT/det/5 sofa/NN/pobj/3
        ././punct/2
    """)
    assert ladder == ["there is something .", "there is a dog .", "a brown dog ."]


@pytest.mark.parametrize(
    "parse",
    [
        RIDING.replace("is/VBZ/aux", "never/RB/neg"),
        RIDING.replace("bike/NN/dobj", "bike/NN/dep"),
        RIDING.replace("bike/NN/dobj", "bike/NN/nsubj"),
        RIDING.replace("young/JJ/amod", "(/-LRB-/punct"),
        "a/DT/det/2 dog/NN/compound/2 runs/NNS/ROOT/2 ././punct/2",
    ],
    ids=["negation", "unlabelled word", "two subjects", "bracket", "verb taken for a noun"],
)
def test_a_parse_that_could_give_a_false_sentence_gives_none(parse):
    assert pruned(parse) == []


def pruned_as_prose(parse):
    return prose_ancestors(parsed(parse), Usage([parsed(parse)], is_prose=True))


def test_prose_grows_from_a_pronoun():
    assert pruned_as_prose("""
        the/DT/det/2 thick/JJ/amod/2 soup/NN/nsubj/3 was/VBD/ROOT/3 very/RB/advmod/5
        good/JJ/acomp/3 ././punct/3
    """) == ["it was good .", "the soup was good .", "the thick soup was good ."]


def test_a_caption_among_prose_is_pruned_as_one():
    assert pruned_as_prose(RIDING)[:2] == ["there is someone .", "there is a man ."]


def test_a_question_keeps_its_question_word():
    parse = """
        what/WDT/det/1 day/NN/npadvmod/4 do/VBP/aux/4 you/PRP/nsubj/4 want/VB/ROOT/4 the/DT/det/6
        room/NN/dobj/4 ?/./punct/4
    """
    assert "do you want the room ?" in pruned_as_prose(parse.replace("what/WDT", "that/DT"))
    assert not [rung for rung in pruned_as_prose(parse) if not rung.startswith("what")]
