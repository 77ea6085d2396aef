"""A short account of the model, with pictures."""

import streamlit as st

from apovae.app.diagrams import geodesic_diagram, noise_diagram, tree_diagram
from apovae.app.sitemap import page

SECTIONS = [
    (
        tree_diagram,
        "A tree fits in a curved disk",
        """
A tree doubles at every level, and flat space soon has no room for it. In the **Poincaré ball**
room grows just as fast: every branch in this picture has the same length, and only looks
shorter near the rim, which is infinitely far away.

So general sentences can sit near the **root**, and their many specific versions further out.
A point's distance from the root is its **depth**.
""",
    ),
    (
        noise_diagram,
        "Depth says how much, direction says what",
        """
An encoder turns a sentence into a point, and a decoder writes a sentence from a point alone.
What you read while you drag is written on the spot. A dot gives the point its own direction;
in empty space it takes that of a long example sentence, chosen to suit the topic there.

In training each point is shaken by noise. The circles here are all the same size, yet near the
root one covers many directions, and near the rim hardly any. So the decoder must be vague
inside, and can be exact outside.
""",
    ),
    (
        geodesic_diagram,
        "The shortest way leads past a common ancestor",
        """
As in a tree, the shortest way between two leaves runs inward and then out again. One sentence
sheds its detail, and the other gains its own.

The real ball has hundreds of dimensions. On the map a dot's **radius is true**, while its angle
only keeps similar sentences together. The Interpolate page shows an exact slice instead.
""",
    ),
]
CREDIT = """
| From the paper | Added by this project |
|---|---|
| Sentences as points of a Poincaré ball | Depth **computed** from words' rarity, not learned |
| Noise wrapped around a point | Simpler versions of a sentence, taught along its ray |
| Gyroplanes, by which the decoder reads a point | Steering toward the words not yet written |
| A critic that estimates the KL divergence | The map, the drag, branches and analogies |

The paper is *APo-VAE: Text Generation in Hyperbolic Space*, by Dai, Gan, Cheng, Tao, Carin and
Liu (2021). Its objective alone gave no hierarchy in our short trials, so the tidy ladders here
come from the additions. They are no evidence that hyperbolic space finds a hierarchy by itself.
The Compare page has those trials.
"""

with st.container(horizontal_alignment="center"), st.container(width=980):
    st.title("How it works", anchor=False)
    for diagram, title, text in SECTIONS:
        picture, words = st.columns([2, 4], gap="large", vertical_alignment="center")
        picture.image(diagram(), width="stretch", alt=title)
        words.subheader(title, anchor=False)
        words.markdown(text)
    st.subheader("What is the paper's, and what is ours", anchor=False)
    st.markdown(CREDIT)
    st.page_link(page("explore"), label="Try it →")
