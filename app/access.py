"""What this viewer may see and do: everything on their own machine, and less as a visitor."""

import secrets
from pathlib import Path

import limits
import streamlit as st
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from apovae.app import hosting
from apovae_core.catalog import home, named_models
from apovae_core.errors import UserError
from apovae_core.runs.workspace import Workspace, visitors_workspace

_guesses = MovingWindowRateLimiter(MemoryStorage())


def workspace() -> Workspace:
    return visitors_workspace(_visitor()) if hosting.is_public() else Workspace()


def offered_models() -> dict[str, Path]:
    """A visitor gets those that the operator has put out, but not the operator's own."""
    if not hosting.is_public():
        return named_models()
    return named_models(home() / "public", workspace().models)


def offered_model(name: str) -> Path:
    """By a listed name alone: a visitor must not reach the server's folders."""
    models = offered_models()
    if name not in models:
        raise UserError(f"There is no model {name!r}. Choose {', '.join(models)}.")
    return models[name]


def as_argument(model: str) -> str:
    """For a command, which knows the user's models by name, but not a visitor's."""
    return str(offered_model(model)) if hosting.is_public() else model


def who_sees_runs() -> str:
    if hosting.is_public():
        return f"Only this browser sees what is saved, for {hosting.KEPT_DAYS} days after a visit."
    return "What is saved stays on this computer."


def may_train() -> bool:
    """Importing and deleting go with it."""
    return not hosting.is_public() or bool(st.session_state.get("unlocked"))


def ask_for_password() -> None:
    if not hosting.password():
        st.info(
            "Training is switched off on this server. It works when you run the app on your own "
            "computer.",
            icon=":material/lock:",
        )
        return
    with st.form("unlock", clear_on_submit=True, width=420):
        st.markdown("Training on this server needs the password from whoever runs it.")
        typed = st.text_input("Password", type="password", max_chars=1000)
        if st.form_submit_button("Unlock", type="primary"):
            _try_password(typed)


def _try_password(typed: str) -> None:
    """Only wrong guesses count, so that a whole class can come in at once."""
    rates = [
        (limits.parse(hosting.GUESS_RATE), _visitor()),
        (limits.parse(hosting.ALL_GUESSES_RATE), ""),
    ]
    if not all(_guesses.test(*rate) for rate in rates):
        st.error("There have been too many wrong passwords. Try again in a minute.")
    elif secrets.compare_digest(typed.encode(errors="replace"), hosting.password().encode()):
        st.session_state.unlocked = True
        st.rerun()
    else:
        for rate in rates:
            _guesses.hit(*rate)
        st.error("That is not the password.")


def _visitor() -> str:
    """A browser that takes no cookies is a new visitor in every tab."""
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(hosting.COOKIE)
        st.session_state.visitor = cookie or secrets.token_urlsafe(24)
    return str(st.session_state.visitor)
