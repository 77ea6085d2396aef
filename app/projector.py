"""UMAP and t-SNE in a worker process, so that neither a page nor a drag waits for them."""

import hashlib
from concurrent.futures import Future

import numpy as np
import streamlit as st
from loky import get_reusable_executor
from numpy.typing import NDArray

from apovae_core.explore.embedding import Method, embed
from apovae_core.explore.layout import Floats

_IDLE_SECONDS = 600  # then the worker ends, and its memory is freed
_MOST_KEPT = 8


def embedding(method: Method, distances: NDArray[np.float32]) -> Future[Floats]:
    """This viewer's job for these distances, started if it is new."""
    jobs: dict[str, Future[Floats]] = st.session_state.setdefault("embeddings", {})
    name = method + hashlib.sha256(distances.tobytes()).hexdigest()
    if name not in jobs:
        for outdated, job in list(jobs.items()):
            if job.cancel() or len(jobs) >= _MOST_KEPT:
                del jobs[outdated]
        jobs[name] = get_reusable_executor(2, timeout=_IDLE_SECONDS).submit(
            embed, method, distances
        )
    return jobs[name]


def forget_embeddings() -> None:
    st.session_state.pop("embeddings", None)


@st.fragment(run_every=0.7)
def wait_for(job: Future[Floats]) -> None:
    if job.done():
        st.rerun()
