"""People compare two dialogue models without knowing which is which."""

from functools import partial

import streamlit as st

from apovae.app import ballot as voting
from apovae.app.access import workspace
from apovae.app.library import bare_model, models_for
from apovae.app.routes import STATIC
from apovae.app.text_choice import choose_own_text
from apovae.app.viewer import viewer
from apovae_core.comparison.votes import read_votes
from apovae_core.text.dialogues import contexts_in
from apovae_core.text.reading import read_file

OPENERS = STATIC / "openers.txt"
BUILT_IN, OWN = "Built in", "Your text"
LONGEST_NAME = 60

models = models_for("dialogue")
left, right = st.columns([1, 2.2], gap="large")
with left:
    st.subheader("Judge two models blind", anchor=False)
    st.caption(
        "Each side has five replies from one model, and the sides are shuffled every time. "
        "The three questions are the paper's."
    )
    first = st.selectbox("One model", models, key="judged_first", persist_state="session")
    second = st.selectbox(
        "The other", models, len(models) - 1, key="judged_second", persist_state="session"
    )
    if first == second:
        st.info("A model against itself shows what chance alone gives. Train another to compare.")
    judge = st.text_input(
        "Your name",
        max_chars=LONGEST_NAME,
        placeholder="Optional",
        key="judge",
        persist_state="session",
    ).strip()
    source = st.segmented_control(
        "Contexts",
        (BUILT_IN, OWN),
        default=BUILT_IN,
        required=True,
        key="contexts",
        persist_state="session",
    )
    document = None
    if source == OWN:
        st.caption("One context a line, with ` __eou__ ` between its turns.")
        if (document := choose_own_text("dialogue")) is None:
            st.stop()

names, path = (first, second), workspace().votes
votes, damaged = read_votes(path, *names)
own = [vote for vote in votes if vote.judge == judge]
with right:
    loaded = [bare_model(models[name]) for name in names]
    contexts = contexts_in(document.reading if document else read_file(OPENERS))
    with st.spinner("Writing replies…"):
        draw = partial(voting.draw_ballot, loaded, contexts, own)
        ballot = viewer().holding("ballot", (names, document), draw)
    if voting.take_vote(ballot, names, judge, path):
        viewer().drop("ballot")
        st.rerun()
    if damaged:
        st.warning(f"Lines of the file of votes that are damaged, and are left out: {damaged:,}.")
    # Folded, since a tally that moves after each vote tells which side was which.
    counted = f"{len(votes):,} vote{'s' * (len(votes) != 1)}"
    with st.expander(f"Results of {counted}. Open them when you have finished."):
        if votes:
            voting.show_tally(votes, names)
        else:
            st.caption("Nobody has voted between these two yet.")
