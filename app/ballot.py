"""One blind comparison of two models' replies, and the tally of them all."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import streamlit as st

from apovae.app import hosting
from apovae.app.messages import plain
from apovae_core.comparison.votes import CRITERIA, Verdict, Vote, cast, rates, vote_table
from apovae_core.errors import UserError
from apovae_core.explore.replies import replies_to
from apovae_core.explore.tables import to_csv
from apovae_core.model.model import Model
from apovae_core.text.examples import Given
from apovae_core.training.request import LARGEST_SEED

_SHOWN = 5  # replies a side, as in the paper
_LEFT, _TIE, _RIGHT = "Left", "Tie", "Right"


@dataclass(frozen=True)
class Ballot:
    context: list[str]
    replies: tuple[list[str], list[str]]
    swapped: bool  # the second model is on the left
    id: int


def draw_ballot(models: Sequence[Model], contexts: Sequence[Given], done: list[Vote]) -> Ballot:
    """On a context that is not among those `done`, while there is one."""
    judged = {tuple(vote.context) for vote in done}
    fresh = [each for each in contexts if tuple(turn.text for turn in each.context) not in judged]
    given = random.choice(fresh or contexts)

    def shuffled_replies(model: Model) -> list[str]:
        """In order of depth, they would give one kind of model away."""
        seed = random.randint(0, LARGEST_SEED)
        return random.sample(replies_to(model, given, _SHOWN, seed).texts, _SHOWN)

    first, second = map(shuffled_replies, models)
    context = [turn.text for turn in given.context]
    return Ballot(context, (first, second), random.random() < 0.5, random.getrandbits(64))


def take_vote(ballot: Ballot, names: tuple[str, str], judge: str, path: Path) -> bool:
    """Whether the viewer is done with this ballot."""
    for number, turn in enumerate(reversed(ballot.context[:-5:-1])):
        st.chat_message("AB"[number % 2]).text(turn)
    sides = ballot.replies[::-1] if ballot.swapped else ballot.replies
    for column, title, replies in zip(
        st.columns(2, border=True), (_LEFT, _RIGHT), sides, strict=True
    ):
        column.markdown("\n".join([f"**{title}**\n", *(f"- {plain(text)}" for text in replies)]))
    choices = {}
    columns = st.columns(len(CRITERIA), vertical_alignment="bottom")
    for column, (name, question) in zip(columns, CRITERIA.items(), strict=True):
        choices[name] = column.segmented_control(
            f"**{name.title()}.** {question}",
            (_LEFT, _TIE, _RIGHT),
            key=f"{name}/{ballot.id}",
            width="stretch",
        )
    with st.container(horizontal=True):
        voted = st.button("Save my vote", type="primary", disabled=not all(choices.values()))
        skipped = st.button("Skip this one", type="tertiary")
    if not (voted and all(choices.values())):
        return skipped
    order: tuple[Verdict, Verdict] = ("second", "first") if ballot.swapped else ("first", "second")
    meanings: dict[str | None, Verdict] = {_LEFT: order[0], _RIGHT: order[1], _TIE: "tie"}
    vote = Vote(
        time=datetime.now(UTC),
        judge=judge,
        context=ballot.context,
        models=names,
        replies=ballot.replies,
        left="second" if ballot.swapped else "first",
        verdicts={name: meanings[choice] for name, choice in choices.items()},
    )
    if (
        hosting.is_public()
        and path.exists()
        and path.stat().st_size >> 20 >= hosting.VOTES_MEGABYTES
    ):
        raise UserError(f"Your votes have reached this server's {hosting.VOTES_MEGABYTES} MB.")
    cast(path, vote)
    return True


def show_tally(votes: list[Vote], names: tuple[str, str]) -> None:
    tally = rates(votes)
    st.markdown(f"**{plain(names[0])}** against **{plain(names[1])}**")
    shown = tally[["criterion", "votes"]].copy()
    for name in ("win", "tie", "loss"):
        parts = zip(tally[name], tally[f"{name}_low"], tally[f"{name}_high"], strict=True)
        shown[name] = [f"{rate:.0f}% ({low:.0f}–{high:.0f})" for rate, low, high in parts]
    st.table(shown.set_index("criterion"))
    st.caption("In brackets, 95% Wilson intervals, which take each vote as independent.")
    with st.container(horizontal=True):
        for name, table in (("rates", tally), ("votes", vote_table(votes))):
            st.download_button(
                f"Download the {name}", partial(to_csv, table), f"{name}.csv", on_click="ignore"
            )
