"""Colours and sizes, as the matplotlib style in force gives them."""

import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import rcParamsDefault
from matplotlib.colors import to_hex, to_rgb, to_rgba

from recursionlib.errors import InputWarning, nearest_name
from recursionlib.tables import first_few

Colours = Mapping[str, Any] | Sequence[Any] | str | None

# Each of the paper's grammars keeps its place in the colour cycle, in every figure.
_RESERVED_COLOURS = {"R-CFG": "C0", "B-CFG": "C1", "N-CFG": "C2"}
_NEARLY = 0.75  # the likeness at which a key is taken for a mistyped name
_MOST_NAMED = 8


def palette(names: Iterable[Any], colours: Colours = None) -> dict[Any, Any]:
    """A colour for each name: from `colours`, by name or in order, or else from the cycle."""
    names = list(names)
    if colours is None:
        colours = {}
    if isinstance(colours, str):
        return dict.fromkeys(names, colours)
    if not isinstance(colours, Mapping):
        return dict(zip(names, cycle(colours)))

    spare = 0  # the next free place in the cycle
    if any(name in _RESERVED_COLOURS for name in names):
        spare = len(_RESERVED_COLOURS)
    chosen = {}
    for name in names:
        if name in _RESERVED_COLOURS:
            usual = _RESERVED_COLOURS[name]
        else:
            usual = f"C{spare}"
            spare += 1
        chosen[name] = colours.get(name, to_hex(usual))  # "C0" would change with a later style
    return chosen


def check_colours(colours: Colours, names: Iterable[Any]) -> None:
    """Warn if a dict of colours has none of the names that are drawn, or has one mistyped.

    Other keys may be meant for other figures, so they pass.
    """
    if not isinstance(colours, Mapping) or not colours:
        return
    names = list(names)
    uncoloured = {_letters(name): name for name in names if name not in colours}
    hints = []
    for key in colours:
        if key in names:
            continue
        # The paper's names are alike, but one is no slip for another.
        likeness = 1 if key in _RESERVED_COLOURS else _NEARLY
        nearest = nearest_name(_letters(key), uncoloured, likeness)
        if nearest is not None:
            hints.append(f"{key!r} (did you mean {uncoloured[nearest]!r}?)")
    if hints:
        message = f"the colours name what is not drawn: {first_few(hints, _MOST_NAMED)}"
    elif names and not any(name in colours for name in names):
        drawn = first_few(names, _MOST_NAMED, repr)
        message = f"the colours match no name that is drawn; the names are {drawn}"
    else:
        return
    warnings.warn(message, InputWarning, stacklevel=3)


def _letters(name: Any) -> str:
    return re.sub(r"[\W_]", "", str(name))


def ink() -> str:
    """The colour of text, which any style makes legible."""
    return to_hex(plt.rcParams["text.color"])


def ground() -> str:
    """The colour behind what is drawn."""
    colour = plt.rcParams["axes.facecolor"]
    *_, opacity = to_rgba(colour)
    return to_hex(colour if opacity else plt.rcParams["figure.facecolor"])


def tint(strength: float) -> str:
    """A neutral colour, from the ground at 0 to the ink at 1."""
    red, green, blue = np.average(
        [to_rgb(ground()), to_rgb(ink())], axis=0, weights=[1 - strength, strength]
    )
    return to_hex((red, green, blue))


def line_width(points: float) -> float:
    """A width that is given for matplotlib's default style, in proportion to the style in force."""
    return points * _growth("lines.linewidth")


def marker_size(points: float) -> float:
    """Likewise, the size of a marker."""
    return points * _growth("lines.markersize")


def _growth(setting: Any) -> float:
    return float(plt.rcParams[setting] / rcParamsDefault[setting])
