"""What is shown of a result of `depth`, alike in a terminal, in Jupyter and on a page."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from math import isnan
from typing import TYPE_CHECKING, Any

from recursionlib.plumbing.display import Section, as_html
from recursionlib.plumbing.prose import counted, number
from recursionlib.readers.speakers import ROLES, Speaker, is_studied
from recursionlib.tools.depth import chains
from recursionlib.tools.depth.groups import NESTED_DEPTH
from recursionlib.tools.depth.summaries import ENOUGH_LINKS, POOLED

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from recursionlib.tools.depth.result import Depth

_FEW_TREEBANKS = 6  # more than this are only set side by side, or folded
_MOST_PANELS = 16
_MOST_LEVELS = 10  # in the table of rates
_MOST_GROUPS = 400
_EXAMPLES = 3
_CAPTIONS = {
    "depth": "The share of links at each level that hold another, with 95% intervals. Levels with "
    f"under {ENOUGH_LINKS} links are faded, and may lie off the scale. At most {_MOST_PANELS} "
    "treebanks are drawn: those with the most links.",
    "depth_groups": "Each group's share of nested sentences, with its 95% interval; a hollow dot "
    "has none. Names are in the order of the table, and a line over age leaves out any group of "
    "unknown age.",
}

_LINES = "Each line begins with its level. Any words from CHAT are shown as lemmas."


def of(result: Depth, drawings: dict[str, str]) -> Iterator[Section]:
    """What was counted, then any groups, and then each treebank. `drawings` are HTML, by name."""
    yield Section(caption=_opening(result))
    if result.by:
        yield _groups(result, drawings.get("depth_groups", ""))
    if (differences := result.differences) is not None:
        yield _differences(differences)
    if result.notes:
        yield Section("Cautions", drawing="".join(f"<p>{escape(n)}</p>" for n in result.notes))
    if result.parts:
        yield _overview(result)
    if "depth" in drawings:
        yield Section("Rates by level", drawing=drawings["depth"])
    for one in result.parts or [result]:
        if len(result.parts) <= _FEW_TREEBANKS:
            yield from _details(one)
        elif drawings:
            yield Section(one.name, drawing=as_html(_details(one)), folded=True)


def _opening(result: Depth) -> str:
    said = f"The site {result.site} was counted in {counted(sum(result.sentences), 'sentence')}."
    if not result.parts:
        return said
    marking = counted(sum(bool(part.sentences) for part in result.parts), "treebank")
    nesting = sum(part.deepest >= NESTED_DEPTH for part in result.parts)
    return (
        f"{said} Nesting is seen in {nesting:,} of {marking}. Treebanks differ in genre and "
        "annotation, so a count of all together is no finding across languages."
    )


def _groups(result: Depth, drawing: str) -> Section:
    groups = result.groups
    assert groups is not None
    rows = [
        {"": place, **{name: group[name] for name in ("group", "sentences", "nested")}}
        | _estimate(group, "share")
        for place, group in enumerate(groups.head(_MOST_GROUPS).to_dict("records"), 1)
    ]
    unit = " or ".join(groups["unit"].replace("run", "run of sentences").unique())
    caption = (
        "The share of each group's sentences that have depth 2 or more. Its 95% interval comes "
        f"from leaving out one {unit} at a time, so a group needs three of those to have one."
    )
    if unit == "child" and groups["low"].hasnans:
        caption += " With fewer children, group by child too, to use each one's transcripts."
    if "age" in result.by:
        caption += f" Ages are those of the child who is studied, in months.{_siblings(result)}"
    if result.differences is None:
        caption += " In Python, the result's method difference compares any two groups."
    if len(groups) > _MOST_GROUPS:
        caption += f" These are the first {_MOST_GROUPS} of {len(groups):,} groups."
    return Section(f"Nesting by {' and '.join(result.by)}", caption, rows, drawing=drawing)


def _siblings(result: Depth) -> str:
    """Say if other children are counted, since their sentences would pass for the child's."""
    sentences = result.sentence_table
    has_roles = bool(sentences["role"].isin(ROLES).any())
    children = sentences.loc[sentences["generation"] == "child", ["speaker", "role"]]
    others = sum(not is_studied(Speaker(*child), has_roles) for child in children.to_numpy())
    if not others:
        return ""
    return (
        f" Other children, such as siblings, said {counted(others, 'sentence')} of these; "
        'speakers="child,adults" (--speakers child,adults) leaves them out.'
    )


def _differences(differences: DataFrame) -> Section:
    rows = [
        {"first": pair["first"], "second": pair["second"]} | _estimate(pair, "difference")
        for pair in differences.head(_MOST_GROUPS).to_dict("records")
    ]
    caption = (
        "The first group's share less the second's, with a 95% interval. If that includes zero, "
        "the trees do not show a difference."
    )
    return Section("Differences", caption, rows)


def _estimate(row: dict[Any, Any], name: str) -> dict[str, str]:
    """A share and the ends of its interval, as percentages."""
    return {column: number(row[column], ".2%") for column in (name, "low", "high")}


def _overview(result: Depth) -> Section:
    rows = []
    for place, part in enumerate(result.parts, 1):
        total = sum(part.sentences)
        expected = part.growth.set_index("sentences")["deepest"]
        rows.append(
            {
                "": place,
                "treebank": part.name,
                "sentences": total or "not marked",
                "nested": f"{sum(part.sentences[NESTED_DEPTH:]) / total:.2%}" if total else None,
                "deepest": part.deepest if total else None,
                "in 100": expected.get(100),
                "in 1,000": expected.get(1000),
            }
        )
    caption = (
        "The share of sentences of depth 2 or more, and the deepest level. More text goes deeper, "
        "so compare the last columns: the deepest level to expect in so many sentences."
    )
    return Section("The treebanks side by side", caption, rows)


def _details(one: Depth) -> Iterator[Section]:
    """All that is shown of one treebank."""
    depths = [{"depth": depth, "sentences": n} for depth, n in enumerate(one.sentences) if n]
    caution = ""
    if one.deepest >= NESTED_DEPTH and one.examples["repeats"].iloc[0]:
        caution = " A deepest sentence repeats a phrase, so read them before you quote the depth."
    yield Section(one.name, one.finding + caution, depths)
    if one.links:
        deepest = _examples(one, "depth", "text", least=1)
        yield Section("The deepest sentences", _LINES, examples=deepest)
        yield _rates(one)
    if one.centre is not None:
        caption = (
            "A central clause has words of the clause above on both sides, and the degree counts "
            "such clauses one inside another. Beside the runs observed are those to expect by "
            "chance: at one rate for all clauses (expected), and at a rate for each kind of "
            "clause at each level (stratified)."
        )
        central = _examples(one, "degree", "central_text", least=2)
        yield Section("Centre embedding", caption, one.centre.to_dict("records"), central)
    if one.ledger:
        rows = [{"reason": reason, "sentences": n} for reason, n in one.ledger.items()]
        yield Section("Left out", "These are in none of the counts.", rows)


def _rates(one: Depth) -> Section:
    rates = one.rates[one.rates["level"] <= _MOST_LEVELS]
    has_several = len(set(rates["relation"]) - {POOLED}) > 1
    is_telling = (rates["links"] >= ENOUGH_LINKS) & has_several
    rows = [
        {name: rate[name] for name in ("relation", "level", "links", "holding")}
        | _estimate(rate, "rate")
        for rate in rates[(rates["relation"] == POOLED) | is_telling].to_dict("records")
    ]
    caption = (
        f"Of the links at each level up to {_MOST_LEVELS}, those with another below them, with a "
        f"95% interval. A relation has rows of its own where it has {ENOUGH_LINKS} links or more."
    )
    return Section("Links that hold another", caption, rows)


def _examples(one: Depth, measure: str, marked: str, least: int) -> list[str]:
    """The sentences that are highest in one column, with their chains from the column `marked`."""
    highest = one.sentence_table.nlargest(_EXAMPLES, measure)
    lines = []
    for row in highest[highest[measure] >= least].to_dict("records"):
        facts = [f"{measure.capitalize()} {row[measure]}", f"sentence {row['id']}", row["speaker"]]
        if not isnan(row["age"]):
            facts.append(f"child at {int(row['age'])} months")
        if chains.repeats(row[marked]):
            facts.append("repeats a phrase, so may be no true nesting")
        lines += [", ".join(filter(None, facts)), *chains.staircase(row[marked])]
    return lines


def figures(result: Depth) -> dict[str, Figure]:
    """Draw the rates, and the groups if there are any."""
    from recursionlib.tools.depth import plots

    # A number keys each name to the table, in case the figure's font lacks its letters.
    numbered = [replace(one, name=f"{n}. {one.name}") for n, one in enumerate(result.parts, 1)]
    marking = [one for one in numbered or [result] if one.sentences]
    largest = sorted(marking, key=lambda one: -sum(one.links))[:_MOST_PANELS]
    drawn = {"depth": plots.depths([one for one in marking if one in largest])} if marking else {}
    if result.by:
        drawn["depth_groups"] = plots.groups(result)
    return drawn


def illustrated(result: Depth, drawn: dict[str, Figure]) -> str:
    """The sections as HTML, with figures whose text is left to the browser, which has any font."""
    from matplotlib import rc_context

    from recursionlib.tools.plots.images import embedded

    with rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        drawings = {name: embedded(figure, _CAPTIONS[name]) for name, figure in drawn.items()}
    return as_html(of(result, drawings))
