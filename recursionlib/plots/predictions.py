"""What a fitted grammar predicts, against what the corpus has."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from recursionlib.plots.layout import legend, panels


def predictions(lengths: pd.DataFrame, depths: pd.DataFrame) -> Figure:
    """The observed and predicted shares of each length and depth. A thin tail is gathered in the last bar."""
    figure, both = panels(["Length", "Depth"], 2.6)
    figure.set_label("Observed and predicted shares of sentences, by length and by depth")
    tables = [("length", lengths, "Length in tags"), ("depth", depths, "Depth of the best parse")]
    for axes, (name, table, label) in zip(both, tables, strict=True):
        last = table.loc[table["observed"] > 0, name].max() + 1
        shares = table.groupby(table[name].fillna(last).clip(upper=last))[
            ["observed", "predicted"]
        ].sum()
        axes.bar(shares.index, shares["observed"], color="#c5cbd1", label="Observed")
        axes.plot(
            shares.index, shares["predicted"], "o", color="C1", markersize=4, label="Predicted"
        )
        axes.set_xlabel(f"{label} ({last} is {last} or more)")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:g}%"))
    both[0].set_ylabel("Share of sentences")
    legend(both[0], reverse=True)
    return figure
