"""The user's comparisons and the project's own, and the results of the chosen one."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import streamlit as st

from apovae.app.access import may_train, workspace
from apovae.app.comparison_form import CHOSEN
from apovae.app.messages import plain, reporting_mistakes
from apovae.app.run_actions import offer_stop
from apovae.app.run_panel import show_state
from apovae_core.catalog import MAP_FILE
from apovae_core.comparison import table
from apovae_core.comparison.curves import CURVES, curve_figure, curve_table
from apovae_core.comparison.results import Result, read_results, run_folder
from apovae_core.comparison.shipped import SHIPPED, shipped_results
from apovae_core.evaluation.figures import MEANINGS
from apovae_core.figures.interactive import TOOLBAR
from apovae_core.runs import launch, shelf
from apovae_core.runs.folder import ACTIVE, RunFolder

_REFRESH_SECONDS = 2
# The telling figures first, and last those that have no meaning to show.
_PLACES = {name: place for place, name in enumerate(["recipe", "seeds", "steps", *MEANINGS])}
_DOWNLOADS: dict[str, tuple[str, Callable[[list[Result]], str | bytes]]] = {
    "CSV": ("csv", table.to_csv),
    "Markdown": ("md", table.to_markdown),
    "LaTeX": ("tex", table.to_latex),
}


def show_comparisons() -> dict[str, Path]:
    """Returns the finished models of the one on show."""
    folders = {path.name: RunFolder(path) for path in reversed(workspace().comparison_paths())}
    names = [*folders, *SHIPPED]
    if st.session_state.get(CHOSEN) not in names:
        st.session_state[CHOSEN] = names[0]
    name = st.selectbox(
        "Comparison",
        names,
        key=CHOSEN,
        label_visibility="collapsed",
        format_func=lambda name: name if name in folders else SHIPPED[name].title,
    )
    if (folder := folders.get(name)) is None:
        st.markdown(SHIPPED[name].about)
        _show_results(shipped_results(name))
        return {}
    busy = folder.process() is not None
    st.fragment(_show_own, run_every=_REFRESH_SECONDS if busy else None)(folder, busy)
    runs = {
        f"{result.label}, seed {result.seed}": run_folder(folder.path, result.label, result.seed)
        for result in read_results(folder.path)
    }
    return {title: path for title, path in runs.items() if (path / MAP_FILE).exists()}


def _show_own(folder: RunFolder, was_busy: bool) -> None:
    state = folder.state()
    if was_busy != (state in ACTIVE):
        st.rerun()  # to end the refreshing
    with reporting_mistakes():
        with st.container(horizontal=True, vertical_alignment="center", key="runs"):
            with st.container():
                show_state(folder, state, folder.status())
            _offer_actions(folder, state in ACTIVE, state == "finished")
        _show_results(read_results(folder.path))


def _offer_actions(folder: RunFolder, active: bool, finished: bool) -> None:
    if active:
        offer_stop(folder)
        return
    if not may_train():
        return
    if not finished and st.button("Resume", type="primary"):
        launch.resume(folder)
        st.rerun()
    with st.popover("Delete", key=f"deleting/{folder.name}"):
        st.markdown(f"Delete **{plain(folder.name)}** and all its models? There is no undo.")
        if st.button("Delete for good", type="primary"):
            shelf.delete(folder)
            st.rerun()


def _show_table(results: list[Result]) -> None:
    cells = table.for_reading(table.summarise(results))
    shared = [name for name in ("steps", "tokens") if name in cells and cells[name].nunique() == 1]
    columns = sorted(cells.columns.drop(shared), key=lambda name: _PLACES.get(name, len(_PLACES)))
    st.dataframe(
        cells[columns],
        hide_index=True,
        height="content",
        row_height=28,
        column_config={
            name: st.column_config.TextColumn(
                width=_width(name, cells[name]), help=MEANINGS.get(name), pinned=name == "recipe"
            )
            for name in columns
        },
    )
    facts = [f"{name.title()}: {cells[name][0]}." for name in shared]
    words, buttons = st.columns([5, 2], vertical_alignment="center")
    words.caption(
        plain(
            " ".join(
                [
                    *facts,
                    "Scroll sideways for more, and point at a heading for its meaning.",
                    *table.notes(results),
                ]
            )
        )
    )
    with buttons.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        for label, (ending, write) in _DOWNLOADS.items():
            st.download_button(
                label, partial(write, results), f"comparison.{ending}", on_click="ignore"
            )


def _width(heading: str, cells: Iterable[str]) -> int:
    """In pixels. Left to itself, a table measures only its first rows."""
    return 22 + round(6.7 * max(map(len, [heading, *cells])))


def _show_results(results: list[Result]) -> None:
    if any(result.figures for result in results):
        _show_table(results)
    else:
        st.caption(plain(" ".join(table.notes(results))))
    checks = curve_table(results)
    if measures := [name for name in CURVES if name in checks]:
        name = st.selectbox("Learning curves", measures, format_func=CURVES.__getitem__)
        figure = curve_figure(checks, name)
        figure.update_layout(height=380, margin=dict(l=0, r=0, t=10, b=0), yaxis_title=None)
        st.plotly_chart(figure, key="curves", config=TOOLBAR)
