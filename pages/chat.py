"""Talk with a dialogue model, and choose how specific each reply is."""

import streamlit as st

from apovae.app.chat import show_replies
from apovae.app.messages import plain, warn_of_unknown
from apovae.app.pickers import load_model, pick_task_model
from apovae.app.viewer import viewer
from apovae_core.explore.rays import MOST_CHARACTERS
from apovae_core.text.dialogues import turns_in

MOST_TURNS = 200

talk = viewer().talk
st.session_state.setdefault("reply_seed", 0)


def add(text: str, typed: bool = False) -> None:
    if not (turns := turns_in(text[:MOST_CHARACTERS])):
        st.toast("The message is empty. Type a few words.")
    talk.extend((turn, typed) for turn in turns)
    del talk[:-MOST_TURNS]


def undo() -> None:
    del talk[-1:]


def draw_again() -> None:
    st.session_state.reply_seed += 1


left, right = st.columns([1, 2.1], gap="medium")
with left:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        name = pick_task_model("dialogue", label_visibility="collapsed")
        st.button("Undo", on_click=undo, disabled=not talk, type="tertiary", icon=":material/undo:")
        st.button(
            "Clear",
            on_click=talk.clear,
            disabled=not talk,
            type="tertiary",
            icon=":material/close:",
        )
    with st.container(height=500, key="talk_so_far", autoscroll=True):
        for text, typed in talk:
            st.chat_message("user" if typed else "assistant").text(text)
    st.chat_input(
        "Say something",
        key="message",
        max_chars=MOST_CHARACTERS,
        on_submit=lambda: add(st.session_state.message, typed=True),
    )
with right:
    with st.container():
        opening = load_model(name)
    shape, turns = opening.model._network.shape, [text for text, _ in talk]
    if not talk:
        st.info("Say something, and ten possible replies will appear here.")
        st.stop()
    with st.container(horizontal=True, vertical_alignment="center"):
        drag = (
            "Drag it toward the root for a blander reply, or outward for a more specific one."
            if shape.posterior == "tree"
            else "This model was not taught rays, so its depth need not mean detail."
        )
        whose = "Ten replies" if talk[-1][1] else "Type your answer, or take one of these ten"
        st.markdown(f"**{whose}.** Pick one. {drag}", width="stretch")
        st.button("Ten others", on_click=draw_again, icon=":material/casino:")
    show_replies(opening, turns, st.session_state.reply_seed, add)
    warn_of_unknown(opening.model._network.vocabulary.unknown(turns[-1]))
    st.caption(
        plain(f"{shape.description} It is small, and reads the last {shape.context_turns} turns.")
    )
