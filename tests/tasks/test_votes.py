from datetime import UTC, datetime

import pytest

from apovae_core.comparison.votes import Vote, cast, rates, read_votes


def vote(verdict):
    return Vote(
        time=datetime(2024, 1, 1, tzinfo=UTC),
        judge="",
        context=["Hello."],
        models=("a", "b"),
        replies=(["Hi."], ["Bye."]),
        left="first",
        verdicts={"coherence": verdict},
    )


def test_one_models_wins_are_the_others_losses(tmp_path):
    path = tmp_path / "votes.jsonl"
    for verdict in ("first", "first", "first", "tie"):
        cast(path, vote(verdict))
    ours, theirs = (rates(read_votes(path, *pair)[0]).iloc[0] for pair in ("ab", "ba"))
    assert (ours["win"], ours["tie"], theirs["loss"], theirs["win"]) == (75, 25, 75, 0)
    assert (ours["win_low"], ours["win_high"]) == pytest.approx((30.06, 95.44), abs=0.01)


def test_a_line_cut_short_costs_no_other_vote(tmp_path):
    path = tmp_path / "votes.jsonl"
    path.write_text('{"format": 1, "ti')
    cast(path, vote("tie"))
    assert read_votes(path, "a", "b") == ([vote("tie")], 1)
