"""What can be done to a run or a finished model."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from apovae.app.access import may_train, workspace
from apovae.app.messages import plain
from apovae.app.pickers import open_model
from apovae_core.errors import UserError
from apovae_core.runs import archive, launch, shelf
from apovae_core.runs.folder import ACTIVE, RunFolder, State

CHOSEN = "run"  # the session's key for the name of the folder on show
MISTAKE = "run_mistake"


def offer_actions(folder: RunFolder, state: State) -> None:
    if state in ACTIVE:
        offer_stop(folder, disabled=state == "stopping")
        return
    if state == "finished":
        if _has_latent(folder) and st.button(
            "Explore it", type="primary", icon=":material/explore:"
        ):
            open_model(folder.name)
        _offer_download(folder)
    if not may_train():
        return
    if state != "finished" and folder.order():
        _button("Resume", partial(launch.resume, folder), type="primary")
        if folder.has_checkpoint():
            about = "Train no further, and make a model of the last save."
            _button("Finish now", partial(launch.resume, folder, finish_now=True), help=about)
    with st.popover("Rename", key=f"renaming/{folder.name}"), st.form("rename", border=False):
        key = f"new_name/{folder.name}"
        st.text_input("New name", folder.name, max_chars=shelf.LONGEST_NAME, key=key)
        rename = partial(_attempt, lambda: shelf.rename(folder, st.session_state[key]))
        st.form_submit_button("Save the name", on_click=rename)
    with st.popover("Delete", key=f"deleting/{folder.name}"):
        st.markdown(f"Delete **{plain(folder.name)}** and its saved sentences? There is no undo.")
        _button("Delete for good", partial(shelf.delete, folder), type="primary")


def offer_stop(folder: RunFolder, disabled: bool = False) -> None:
    if st.button("Stop", icon=":material/stop:", disabled=disabled):
        with st.spinner("Saving…"):
            launch.stop(folder)
        st.rerun()


def offer_import() -> None:
    if not may_train():
        return
    key = f"import/{st.session_state.get('imported', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            _attempt(partial(archive.unpack, workspace(), file.getvalue(), file.name))
            st.session_state.imported = st.session_state.get("imported", 0) + 1

    with st.popover("Import", icon=":material/upload:", key=f"importing/{key}"):
        st.file_uploader("A model's ZIP file, as Download makes it", key=key, on_change=take)


def _has_latent(folder: RunFolder) -> bool:
    """As far as its run knows. Explore says why it cannot open any other that has none."""
    checks = folder.status().checks
    return not checks or "active_units" in checks[-1]


def _offer_download(folder: RunFolder) -> None:
    with st.popover("Download", icon=":material/download:"):
        st.caption(
            "A model holds every word of the text that it was trained on, names included, and may "
            "write phrases of it. Share it only where you would share those."
        )
        with_sentences = folder.sentences.exists() and st.checkbox(
            "Include my sentences and their columns", key=f"with_sentences/{folder.name}"
        )
        content = partial(archive.pack, folder, with_sentences)
        st.download_button(
            "Save the ZIP file", content, f"{folder.name}.zip", "application/zip", on_click="ignore"
        )


def _button(label: str, action: Callable[[], RunFolder | None], **looks: str) -> None:
    st.button(label, on_click=_attempt, args=(action,), **looks)  # type: ignore[arg-type]


def _attempt(action: Callable[[], RunFolder | None]) -> None:
    """For callbacks, which run before the panel is drawn. A folder that comes back is shown."""
    try:
        if folder := action():
            st.session_state[CHOSEN] = folder.name
    except UserError as error:
        st.session_state[MISTAKE] = str(error)
