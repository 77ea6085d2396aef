"""A column's values as colours: a ramp for quantities, a colour a label for the rest."""

import colorsys
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

# Short red and long blue, as in the paper's figure 3. It passes through no green, so it holds
# for colour-blind readers, and no stop is lost on a light or a dark page.
RAMP = ("#e02f35", "#f0824a", "#c483b4", "#7088e0", "#1f62d8")
MISSING = "#9a9aa2"
MOST_LABELS = 250  # a code is one byte
_SHADES = 64
_MOST_NUMBERED_LABELS = 2
# Okabe and Ito's colours for colour-blind readers, with the yellow darkened; then Paul Tol's.
OKABE_ITO = "#0072b2 #e69f00 #009e73 #d55e00 #cc79a7 #56b4e9 #b8a900".split()
_FIRST_COLOURS = [*OKABE_ITO, *"#7b5cd6 #aa4499 #44aa99 #cc6677 #117733 #a6761d #6699cc".split()]


@dataclass(frozen=True, eq=False)
class Colouring:
    title: str
    codes: NDArray[np.uint8]  # for each row, an index into `colours`
    colours: list[str]
    labels: list[str]  # one for each colour; none on a ramp
    span: tuple[float, float] | None  # the values at a ramp's ends


def quantities(values: pd.Series) -> pd.Series | None:
    """The column as numbers, if that is what all its filled cells are and they vary enough."""
    if not pd.api.types.is_numeric_dtype(values):
        labels = as_labels(values)
        first = labels[labels != ""].head(100)
        # A leading zero marks a code, such as a postcode.
        if pd.to_numeric(first, errors="coerce").isna().any() or first.str.match(r"0\d").any():
            return None
        values = pd.to_numeric(labels, errors="coerce")
        if (values.isna() != (labels == "")).any():
            return None
    numbers = values.astype("float64").replace([np.inf, -np.inf], np.nan)
    return numbers if numbers.nunique() > _MOST_NUMBERED_LABELS else None


def as_labels(values: pd.Series) -> pd.Series:
    return values.astype("str").fillna("").str.strip()


def colour_by(values: pd.Series) -> Colouring:
    title, numbers = str(values.name), quantities(values)
    if numbers is None and title in ("length", "depth"):
        numbers = values
    return _labelled(title, as_labels(values)) if numbers is None else _ramp(title, numbers)


def _ramp(title: str, numbers: pd.Series) -> Colouring:
    low, high = numbers.quantile([0.01, 0.99], interpolation="nearest")
    if low == high:
        low, high = numbers.min(), numbers.max()
    shares = ((numbers - low) / ((high - low) or 1)).clip(0, 1)
    codes = (shares * (_SHADES - 1)).round().fillna(_SHADES).to_numpy(np.uint8)
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in RAMP])
    at = np.linspace(0, len(RAMP) - 1, _SHADES)
    shades = np.stack([np.interp(at, range(len(RAMP)), channel) for channel in stops.T], 1)
    colours = [f"#{shade.tobytes().hex()}" for shade in shades.round().astype(np.uint8)]
    return Colouring(title, codes, [*colours, MISSING], [], (float(low), float(high)))


def _labelled(title: str, labels: pd.Series) -> Colouring:
    """The commonest labels get the most distinct colours."""
    counts = labels[labels != ""].value_counts()
    names = counts.index[:MOST_LABELS]
    codes = names.get_indexer(labels)
    colours, shown = [_label_colour(i) for i in range(len(names))], list(names)
    for rest, name in [((codes < 0) & (labels != ""), "(others)"), (labels == "", "(blank)")]:
        if rest.any():
            codes[rest] = len(shown)
            colours.append(MISSING)
            shown.append(name)
    return Colouring(title, codes.astype(np.uint8), colours, shown, None)


def _label_colour(index: int) -> str:
    if index < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[index]
    golden_turn = index * 0.618 % 1
    channels = colorsys.hls_to_rgb(golden_turn, (0.42, 0.52, 0.62)[index % 3], 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
