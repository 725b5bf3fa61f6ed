"""One look for every figure, and files whose bytes depend only on what is drawn."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from itertools import count
from typing import Any
from unicodedata import bidirectional

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from numpy.typing import ArrayLike

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
COLOURS = {"R": "#D55E00", "B": "#0072B2", "N": "#009E73", "D": "#009E73"}
INK, GREY = "#1d2125", "#6b737b"
WIDE, NARROW = 7.0, 3.5  # inches: two columns of a journal, and one

_SETTINGS: dict[Any, Any] = {
    "font.size": 8.5,
    "text.parse_math": False,  # a $ in a name is a $
    "axes.titlesize": 9,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "xtick.major.width": 0.6,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
    "savefig.dpi": 300,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.hashsalt": "recursionlib",
}
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "pdf": {"Creator": None, "Producer": None, "CreationDate": None},
    "svg": {"Creator": None, "Date": None},
}


@contextmanager
def house_style() -> Iterator[None]:
    """Our settings in place of the user's; a decorator too."""
    with matplotlib.style.context(["default", _SETTINGS]):
        yield


@house_style()
def image(figure: Figure, kind: str) -> bytes:
    """The figure as a "png", "pdf" or "svg" file."""
    stream = BytesIO()
    figure.savefig(stream, format=kind, metadata=_UNDATED[kind])
    return stream.getvalue()


def embedded(figure: Figure) -> str:
    """The figure as an HTML image that needs no file."""
    source = f"data:image/svg+xml;base64,{b64encode(image(figure, 'svg')).decode()}"
    return f'<img alt="{escape(str(figure.get_label()))}" src="{source}">'


def stand_ins(names: Iterable[str]) -> dict[str, str]:
    """Labels for the names that are too long for a figure, or that its font cannot draw."""
    with house_style():
        glyphs = get_font(findfont("DejaVu Sans")).get_charmap()

    def drawable(name: str) -> bool:
        return len(name) <= 54 and all(ord(c) in glyphs and bidirectional(c) not in ("R", "AL") for c in name)

    names = list(names)
    labels = (label for number in count(1) if (label := f"Grammar {number}") not in names)
    return {name: next(labels) for name in names if not drawable(name)}


def shortfalls(axes: Axes, rows: ArrayLike, scores: ArrayLike, places: int = 1, **style: Any) -> None:
    """A labelled bar for each log score, as long as it falls short of the best one."""
    values = np.asarray(scores, dtype=float)
    gaps = np.full(len(values), np.inf) if np.isneginf(values).all() else values.max() - values
    labels = ["eliminated" if np.isinf(gap) else f"{gap:,.{places}f}" if gap else "best" for gap in gaps]
    bars = axes.barh(rows, np.where(np.isinf(gaps), 0, gaps), linewidth=np.where(gaps, 0.8, 0), **style)
    for label in axes.bar_label(bars, labels, padding=3, fontsize=7.5, color=INK if places else GREY):
        label.set_fontweight("bold" if label.get_text() == "best" else "normal")
    axes.set_xmargin(0.24)
