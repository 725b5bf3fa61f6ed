"""A figure for each check. They take what the functions in `recursionlib.checks` return."""

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from recursionlib.plots.panels import bars, colours, key, lines, panels, plain_ticks
from recursionlib.plots.style import GREY, INK, house_style


@house_style()
def bootstrap(replicates: pd.DataFrame, claims: pd.DataFrame | None = None, narrow: bool = False) -> Figure:
    """The winner's lead over each rival, and the intervals of the paper's claims if they are given."""
    best, *rivals = replicates.mean().sort_values(ascending=False).index
    titles = [f"{best} over {rival}" for rival in rivals] + ([] if claims is None else ["The paper's claims"])
    figure, axes = panels("Bootstrap distributions of the margins", titles, 2.2, narrow)
    for one, rival in zip(axes, rivals, strict=False):
        lead = replicates[best] - replicates[rival]
        one.hist(lead, bins=30, color=colours(replicates)[rival])
        one.axvspan(lead.quantile(0.025), lead.quantile(0.975), color=GREY, alpha=0.15, linewidth=0, zorder=0)
        one.set(xlabel="Lead in nats", ylabel="Replicates")
    if claims is not None:
        shown, one = claims[claims["unit"] == "nats"], axes[-1]
        one.axvline(0, color=GREY, linewidth=0.6)
        one.hlines(shown["claim"], shown["low"], shown["high"], color=INK)
        one.scatter(
            shown["margin"], shown["claim"], 16, np.where(shown["holds"], INK, "white"), edgecolors=INK, zorder=3
        )
        one.set(yticks=shown["claim"], ylabel="Claim", xlabel="Margin in nats (holds if above 0)")
        one.yaxis.set_inverted(True)
    return figure


@house_style()
def priors(varied: pd.DataFrame, scores: pd.DataFrame, narrow: bool = False) -> Figure:
    """Who wins under each prior, and by how much; and as the log prior in `scores` is scaled."""
    titles = ["The winner and its least lead", "The prior, scaled"]
    figure, (left, right) = panels("Which grammar wins under each prior", titles, 2.9, narrow, width_ratios=[1.25, 1])
    ranked = np.sort(varied.to_numpy(), axis=1)
    cells = pd.DataFrame({"winner": varied.idxmax(axis=1), "lead": ranked[:, -1] - ranked[:, -2]})
    cells = cells.groupby(["p", "grid"]).agg(winner=("winner", set), lead=("lead", "min"))
    palette, (ps, grids) = colours(varied), (cells.index.unique(level) for level in (0, 1))
    for (row, column), (winners, lead) in zip(np.ndindex(len(ps), len(grids)), cells.to_numpy(), strict=True):
        split = len(winners) > 1  # the conventions for the vocabulary disagree
        left.bar(column, 0.94, 0.96, row - 0.47, color=to_rgba(GREY if split else palette[min(winners)], 0.35))
        left.text(column, row, "varies" if split else f"{lead:,.0f}", ha="center", va="center", fontsize=7)
    left.set(xticks=range(len(grids)), yticks=range(len(ps)), yticklabels=[f"{p:g}" for p in ps], ymargin=0, xmargin=0)
    left.set_xticklabels([f"{g / 1e6:g}M" if g >= 1e6 else f"{g / 1e3:g}k" if g >= 1e3 else g for g in grids])
    left.set(xlabel="Steps in the grid of rule probabilities", ylabel="Geometric parameter")
    factors, table = np.geomspace(0.01, 10, 400), scores.set_index("grammar").loc[list(varied)]
    lines(
        right,
        factors,
        pd.DataFrame(np.outer(factors, table["log_prior"]), columns=table.index) + table["log_likelihood"],
    )
    right.axvline(1, color=GREY, linewidth=0.6, linestyle=":")
    right.set(xscale="log", xlabel="Factor on the log prior")
    plain_ticks(right.xaxis)
    key(figure, right, narrow)
    return figure


@house_style()
def evidence(integrated: pd.DataFrame, scores: pd.DataFrame, narrow: bool = False) -> Figure:
    """Log posteriors at the best rule probabilities, from `scores`, and with them integrated out."""
    at_best = scores.set_index("grammar")["log_posterior"]
    table = integrated.set_index("grammar").loc[at_best.index]
    ways = {
        "At the best fit": at_best,
        "Variational bound": table["log_prior"] + table["bound"],
        "Annealed estimate": table["log_posterior"],
    }
    figure, axes = panels(
        "Log posteriors under three treatments of the parameters", list(ways), 1.6, narrow, sharex=True
    )
    for one, posteriors in zip(axes, ways.values(), strict=True):
        bars(one, posteriors, list(colours(at_best.index).values()))
    return figure


@house_style()
def prediction(held_out: pd.DataFrame, narrow: bool = False) -> Figure:
    """The best predictor's lead over each rival, with 1.96 standard errors of the sum over types."""
    best, *rivals = held_out.sum().sort_values(ascending=False).index
    figure, axes = panels("Leads in held-out log likelihood", [f"{best} over {r}" for r in rivals], 1.2, narrow)
    for one, rival in zip(axes, rivals, strict=True):
        gains = held_out[best] - held_out[rival]
        lead, error = gains.sum(), 1.96 * gains.std() * np.sqrt(len(gains))
        one.axvline(0, color=GREY, linewidth=0.6)
        one.errorbar(lead, 0, xerr=error, fmt="o", color=colours(held_out)[rival], capsize=3)
        one.annotate(
            f"{lead:,.1f} ± {error:,.1f}",
            (lead, 0),
            (4, 7),
            textcoords="offset points",
            ha="center",
            bbox={"color": "white", "pad": 0},
        )
        one.set(yticks=[], ylim=(-1, 2), xmargin=0.12, xlabel="Lead in held-out log likelihood (nats)")
        one.spines["left"].set_visible(False)
    return figure


@house_style()
def frequencies(powers: pd.DataFrame, thresholds: pd.DataFrame, narrow: bool = False) -> Figure:
    titles = ["From types to tokens", "Frequent types only"]
    figure, (left, right) = panels("The verdict as frequency counts for more", titles, 2.4, narrow, sharey=True)
    counts = thresholds.index.get_level_values("threshold")
    lines(left, powers.index, powers, marker=".")
    lines(right, counts, thresholds, marker=".")
    left.set_xlabel("Power of a type's count (0: types, 1: tokens)")
    right.set(xscale="log", xlim=(counts.max() * 1.3, counts.min() / 1.3), xlabel="Least count of a type")
    right.set_xticks([count for count in (500, 100, 20, 5, 2, 1) if counts.min() <= count <= counts.max()])
    plain_ticks(right.xaxis)
    key(figure, left, narrow)
    return figure


@house_style()
def accumulation(heard: pd.DataFrame, narrow: bool = False) -> Figure:
    figure, (axes,) = panels("The verdict as transcripts accumulate", [""], 2.4, narrow)
    ages = heard.index.get_level_values("age")
    dated = not ages.isna().any()
    lines(axes, ages if dated else np.arange(1, len(heard) + 1), heard, marker=".", markersize=4)
    axes.set_xlabel("The child's age in months" if dated else "Transcripts heard")
    key(figure, axes, narrow)
    return figure


@house_style()
def recovery(table: pd.DataFrame, narrow: bool = False) -> Figure:
    """The power curve, and the confusion matrix at the largest size."""
    largest, palette = table["size"].max(), colours(table["chosen"].unique())
    titles = ["The true grammar is chosen", f"Choices at size {largest:,}"]
    figure, (left, right) = panels("How often each grammar is chosen", titles, 2.6, narrow, width_ratios=[1.5, 1])
    for (truth, rows), marker in zip(
        table[table["truth"] == table["chosen"]].groupby("truth", sort=False), "so^Dv" * 9, strict=False
    ):
        left.plot(
            rows["size"],
            rows["share"],
            marker=marker,
            markersize=5,
            fillstyle="none",
            color=palette[str(truth)],
            label=truth,
        )
    left.set(xscale="log", ylim=(-0.05, 1.05), xlabel="Size of the sampled corpus", ylabel="Share of corpora")
    left.yaxis.set_major_formatter(PercentFormatter(1))
    plain_ticks(left.xaxis)
    matrix = table[table["size"] == largest].pivot(index="truth", columns="chosen", values="share")
    matrix = matrix.loc[table["truth"].unique(), list(palette)]
    right.imshow(matrix, cmap="Greys", vmin=0, vmax=1.3, aspect="auto")
    for (row, column), share in np.ndenumerate(matrix.to_numpy()):
        right.text(column, row, f"{share:.0%}", ha="center", va="center", color="white" if share > 0.6 else INK)
    right.set(xticks=range(matrix.shape[1]), xticklabels=matrix.columns, xlabel="Chosen", ylabel="True")
    right.set(yticks=range(len(matrix)), yticklabels=matrix.index)
    key(figure, left, narrow)
    return figure
