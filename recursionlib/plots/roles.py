"""Figure 2: the nine grammars that treat subjects and objects apart."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from recursionlib.plots.style import COLOURS, NARROW, WIDE, house_style, shortfalls

_KINDS = {"R": "recursive", "B": "both", "D": "depth-limited"}
_PANELS = {"subject": "a  Bare noun phrases as subjects", "object": "b  Bare noun phrases as objects"}


@house_style()
def nine_way(comparison: pd.DataFrame, narrow: bool = False) -> Figure:
    """How far each grammar's log posterior is from the best under the same analysis of fragments."""
    pairs = [(subject, object_) for subject in _KINDS for object_ in _KINDS]
    rows = [i + i // 3 * 0.6 for i in range(len(pairs))]
    colours = [COLOURS[object_] for _, object_ in pairs]
    figure = Figure(figsize=(NARROW, 5.8) if narrow else (WIDE, 3.2))
    figure.set_label("Bars of each subject and object grammar's distance from the best log posterior")
    panels = figure.subplots(*((2, 1) if narrow else (1, 2)), sharex=True, sharey=True)
    for axes, (fragments, title) in zip(panels, _PANELS.items(), strict=True):
        scores = comparison[comparison.fragments == fragments].set_index(["subject", "object"]).log_posterior
        shortfalls(axes, rows, scores.loc[pairs], height=0.78, color=colours, edgecolor=colours)
        axes.set(title=title, yticks=rows, yticklabels=[" / ".join(pair) for pair in pairs])
        axes.set(ylim=(rows[-1] + 0.8, -0.8), xlabel="Nats behind the best log posterior")
        axes.set_ylabel("Subject / object")
        axes.label_outer()
    keys = [Patch(color=COLOURS[kind], label=f"{kind}: {name}") for kind, name in _KINDS.items()]
    figure.legend(
        handles=keys, loc="outside lower center", ncols=3, title="Object rules", handlelength=1, columnspacing=1
    )
    return figure
