"""The ways between two sentences, and analogies."""

import random

import streamlit as st
from torch import Tensor

from apovae.app.messages import plain, reporting_mistakes, warn_of_unknown
from apovae.app.pickers import load_model, pick_model, suit_model_to
from apovae.app.plane import show_plane
from apovae.app.sitemap import page
from apovae.app.sphere import show_great_circle
from apovae.app.viewer import viewer
from apovae_core.errors import UserError
from apovae_core.explore.paths import analogy, analogy_at_root
from apovae_core.explore.rays import locate
from apovae_core.model.model import Model

EXAMPLES = {
    "a": "A little girl in a yellow raincoat is jumping over a puddle.",
    "b": "An old man with a white beard is playing the violin in a park.",
    "as_a": "A man is riding a horse.",
    "as_b": "A woman is riding a horse.",
    "as_c": "A man is painting a fence.",
}


def sentence_box(label: str, key: str) -> str:
    st.session_state.setdefault(key, EXAMPLES[key])
    return st.text_input(label, key=key, persist_state="session")


def located(model: Model, label: str, text: str) -> Tensor:
    try:
        return locate(model, text)
    except UserError as error:
        raise UserError(f"{label}: {error}") from error


def choose_at_random() -> None:
    texts = load_model(st.session_state.model).texts
    st.session_state.update(a=random.choice(texts), b=random.choice(texts))
    viewer().keep_model()


viewer()
with st.container(horizontal=True, vertical_alignment="bottom"):
    for key in ("a", "b"):
        suit_model_to(st.session_state.get(key, ""))
    name = pick_model()
    first, second = sentence_box("From A", "a"), sentence_box("To B", "b")
    steps = st.number_input("Steps", 3, 25, 9, key="steps", persist_state="session", width=130)
    st.button("Random", on_click=choose_at_random, help="Two of the model's own samples.")
with st.container():
    atlas = load_model(name)
has_depth = atlas.model._network.shape.has_depth
with reporting_mistakes():
    located(atlas.model, "From A", first)
    located(atlas.model, "To B", second)
    if has_depth:
        show_plane(atlas, first, second, steps)
    else:
        show_great_circle(atlas.model, first, second, steps)
if has_depth:
    st.page_link(
        page("explore"), label="Or pick the ends on the map: press *Interpolate* at each. →"
    )

st.subheader("Analogy", anchor=False)
with st.container(horizontal=True):
    terms = [
        sentence_box("A", "as_a"),
        sentence_box("is to B", "as_b"),
        sentence_box("as C", "as_c"),
    ]
model = atlas.model
a, b, c = (located(model, label, term) for label, term in zip("ABC", terms, strict=True))
warn_of_unknown(model._network.vocabulary.unknown(" ".join(terms)))
answers = [
    (
        analogy,
        "is to, by parallel transport",
        "The step from A to B, carried along the geodesic to C.",
    ),
    (analogy_at_root, "is to, by arithmetic at the root", "B − A + C in the root's tangent space.")
    if has_depth
    else (analogy_at_root, "is to, by arithmetic", "B − A + C, brought back to the sphere."),
]
for column, (solve, title, about) in zip(st.columns(2), answers, strict=True):
    z = solve(model._network.space, a, b, c)
    with column.container(border=True):
        st.caption(title)
        st.markdown(f"#### {plain(model.decode(z)[0])}", anchors=False)
        st.caption(about + f" Depth {model.depth(z):.1f}." * has_depth)
