"""The user's runs and models, and how the chosen one is doing."""

import streamlit as st

from apovae.app.access import may_train, workspace
from apovae.app.messages import plain
from apovae.app.run_actions import CHOSEN, MISTAKE, offer_actions, offer_import
from apovae.app.run_charts import curves, forming_disk, ladder
from apovae_core.runs.folder import ACTIVE, RunFolder, State, model_folders
from apovae_core.runs.records import Status

_REFRESH_SECONDS = 1.5
_ICONS: dict[State, str] = {
    "queued": "hourglass_empty",
    "running": "play_arrow",
    "stopping": "pause",
    "stopped": "pause",
    "interrupted": "warning",
    "failed": "error",
    "finished": "check",
}
_NO_TOOLS = {"displayModeBar": False}


def show_runs() -> None:
    busy = any(folder.process() for folder in model_folders(workspace()))
    st.fragment(_panel, run_every=_REFRESH_SECONDS if busy else None)(busy)


def _panel(was_busy: bool) -> None:
    latest_first = sorted(model_folders(workspace()), key=_ordered_at, reverse=True)
    folders = {folder.name: folder for folder in latest_first}
    states = {name: folder.state() for name, folder in folders.items()}
    if was_busy != any(state in ACTIVE for state in states.values()):
        st.rerun()  # to start or end the refreshing
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader("Your models", anchor=False)
        offer_import()
    with st.container():
        if mistake := st.session_state.pop(MISTAKE, None):
            st.toast(plain(mistake), icon=":material/error:", duration="infinite")
    if not folders:
        how = "Choose a text and press Train. You will see the model learn here."
        st.info(how if may_train() else "You have none on this server.")
        return
    if st.session_state.get(CHOSEN) not in folders:
        st.session_state[CHOSEN] = next(iter(folders))
    with st.container(horizontal=True, gap="xsmall", key="runs"):
        for name, state in states.items():
            st.button(
                plain(name) + f" · {state}" * (state != "finished"),
                key=f"run/{name}",
                icon=f":material/{_ICONS[state]}:",
                type="secondary" if name == st.session_state[CHOSEN] else "tertiary",
                on_click=st.session_state.update,
                kwargs={CHOSEN: name},
            )
    with st.container(border=True):
        _show_run(folders[st.session_state[CHOSEN]], states[st.session_state[CHOSEN]])


def _ordered_at(folder: RunFolder) -> float:
    return order.ordered_at if (order := folder.order()) else 0


def _show_run(folder: RunFolder, state: State) -> None:
    status, order = folder.status(), folder.order()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"#### {plain(folder.name)}", width="stretch", anchors=False)
        offer_actions(folder, state)
    # In one container, so that a message that comes or goes does not mount the charts anew.
    with st.container():
        show_state(folder, state, status)
        about = (
            [f"Recipe {order.request.recipe}, on {order.source}."]
            if order and order.request
            else []
        )
        st.caption(plain(" ".join(about + status.notes) or "It was not trained on this page."))
        for concern in status.concerns:
            st.warning(plain(concern))
    if status.dots:
        disk, losses = st.columns(2, gap="medium")
        disk.plotly_chart(forming_disk(status.dots, 340), key="forming", config=_NO_TOOLS)
        disk.caption(
            f"{len(status.dots.x)} of your sentences, short in red and long in blue. "
            "A dot turns solid as the model learns to write its sentence."
        )
        with losses:
            _show_curves(status)
        for column, ray in zip(st.columns(2, gap="medium"), status.rays, strict=False):
            column.caption(f"The ray to: {plain(ray.source)}")
            column.markdown(ladder(ray.steps))
    elif status.checks:  # a sphere has no disk, and neither has a plain language model
        _show_curves(status)


def show_state(folder: RunFolder, state: State, status: Status) -> None:
    if state == "queued":
        st.info(f"Waiting its turn. Runs ahead of it: {folder.runs_ahead()}.", icon="spinner")
    elif state in ACTIVE:
        left = "" if status.seconds_left is None else f" About {_span(status.seconds_left)} left."
        st.progress(min(status.done, 1.0), f"{plain(status.task)}…{left}")
    elif state == "failed":
        st.error(plain(folder.failure() or ""))
    elif state != "finished" and not folder.order():
        st.info("This model is not finished. `apovae train` may still be at work on it.")
    elif state == "interrupted":
        st.warning(
            "Interrupted: its process was killed, perhaps for lack of memory, or the computer "
            "was restarted. Resume goes on from the last save."
        )
    elif state == "stopped":
        st.info("Stopped. Resume goes on from where it was.")


def _show_curves(status: Status) -> None:
    losses = {"train_loss": "Training loss", "valid_loss": "Held-out loss"}
    divergences = {"kl_dual": "Dual KL (the critic's bound)", "kl": "KL"}
    st.plotly_chart(curves(status, losses, 190, "nats"), key="losses", config=_NO_TOOLS)
    last = status.checks[-1]
    if divergences.keys() & last.keys():
        st.plotly_chart(curves(status, divergences, 134, "nats"), key="kl", config=_NO_TOOLS)
    if "active_units" not in last:
        st.caption(f"Step {last['step']:,.0f}. A loss is the cost of writing a sentence.")
        return
    names = {"kl_dual": "The critic's dual KL", "kl": "The Monte Carlo KL"}
    flags = [
        f"{name} is negative, which a true KL cannot be."
        for key, name in names.items()
        if (last.get(key) or 0) < 0
    ]
    st.caption(
        f"Step {last['step']:,.0f}, with **{last['active_units']:,.0f} active units**. "
        f"A loss is the cost of writing a sentence back from its point. {' '.join(flags)}"
    )


def _span(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 5400 else f"{seconds / 3600:.1f} hours"
