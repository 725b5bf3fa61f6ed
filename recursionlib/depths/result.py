"""What `depth` returns, and how it shows itself."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

import pandas as pd

from recursionlib.depths.bounds import BoundTest
from recursionlib.depths.counting import Case
from recursionlib.depths.drawing import draw
from recursionlib.tables import counted, html_block, html_frame, html_table

_DRAWN = 3  # trees, in Jupyter


@dataclass(frozen=True, repr=False, eq=False)
class Depth(BoundTest):
    """How deep a site goes in a treebank.

    `sentences` starts at depth 0, and `links` and `holding` at level 1.
    """

    name: str
    site: str
    sentences: list[int]
    links: list[int]
    holding: list[int]
    rates: pd.DataFrame
    centre: pd.DataFrame | None  # only for clauses, in Universal Dependencies
    ledger: dict[str, int]
    notes: tuple[str, ...]
    cases: tuple[Case, ...]
    central_cases: tuple[Case, ...]
    parts: tuple[Depth, ...] = ()  # each treebank alone, if several were given

    @property
    def examples(self) -> pd.DataFrame:
        """The deepest sentences."""
        return _case_table(self.cases, "depth")

    @property
    def centre_examples(self) -> pd.DataFrame:
        """Every sentence with a central clause, the highest degree first."""
        return _case_table(self.central_cases, "degree")

    def to_dict(self) -> dict[str, Any]:
        """All but the trees, as plain values."""
        names = (
            "name site sentences links holding deepest "
            "bayes_factor bounded needed verdict ledger notes"
        )
        tables = {
            "rates": self.rates,
            "examples": self.examples,
            "centre": self.centre,
            "centre_examples": self.centre_examples,
        }
        plain = {name: getattr(self, name) for name in names.split()}
        plain |= {
            name: None if table is None else table.to_dict("records")
            for name, table in tables.items()
        }
        return plain | {"parts": [part.to_dict() for part in self.parts]}

    def summary(self) -> pd.DataFrame:
        """A row for each treebank: its sentences by depth, and its verdict."""
        rows = [
            {"treebank": one.name, **{f"depth {depth}": n for depth, n in enumerate(one.sentences)}}
            for one in (*self.parts, self)
        ]
        counts = pd.DataFrame(rows).set_index("treebank").fillna(0).astype(int).reset_index()
        return counts.assign(verdict=[one.verdict for one in (*self.parts, self)])

    def shown_rates(self) -> pd.DataFrame:
        """`rates`, written out for a reader."""
        rates = (
            self.rates
            if self.rates["relation"].nunique() > 2
            else self.rates[self.rates["relation"] == "all"]
        )
        written = {name: rates[name].map("{:.1%}".format) for name in ("rate", "low", "high")}
        return rates.drop(columns="treebank").assign(**written)

    def __repr__(self) -> str:
        return (
            f"<Depth of {self.site} in {self.name}: "
            f"{counted(sum(self.sentences), 'sentence')}. {self.verdict}>"
        )

    def _repr_html_(self, drawn: int = _DRAWN) -> str:
        from recursionlib.plots.images import embedded
        from recursionlib.plots.nesting import depths

        summary = (
            f"The site {self.site}, in {counted(sum(self.sentences), 'sentence')} ({self.name}). "
            f"{self.verdict}"
        )
        sections = [f"<p>{escape(note)}</p>" for note in self.notes]
        sections += [
            _titled(
                "Sentences by depth",
                html_frame(self.summary().drop(columns=[] if self.parts else "verdict")),
            ),
            f"<figure>{embedded(depths(self))}</figure>" if self.links else "",
        ]
        for one in self.parts or [self]:
            sections += [f"<h3>{escape(one.name)}</h3>"] if self.parts else []
            sections += one._details(drawn)
        return html_block(summary, *sections)

    def _details(self, drawn: int) -> list[str]:
        if not self.links:
            return [f"<p>{escape(self.verdict)}</p>"]
        rates = "Of the links at each level, those that hold another, with 95% intervals"
        sections = [_titled(rates, html_frame(self.shown_rates()))]
        sections += [
            "<p><b>The deepest sentences, with the site's links marked</b></p>",
            *_trees(self.cases[:drawn], "Depth"),
        ]
        if self.centre is not None:
            title = (
                "Centre embedding: runs of central clauses, "
                "and the number expected if levels were independent"
            )
            multiple = [case for case in self.central_cases if case.depth > 1]
            sections += [
                _titled(title, html_frame(self.centre)),
                *_trees(multiple[: 5 * drawn], "Degree"),
            ]
        if self.ledger:
            sections.append(
                _titled("Left out", html_table((count, why) for why, count in self.ledger.items()))
            )
        return sections


def _titled(title: str, table: str) -> str:
    return f'<p><b>{escape(title)}</b></p><div class="scroll">{table}</div>'


def _trees(cases: Iterable[Case], measure: str) -> list[str]:
    return [
        f"<p>{measure} {depth}, sentence {escape(analysis.id)}: "
        f"<bdi>{escape(analysis.text)}</bdi></p>" + draw(analysis, marked)
        for depth, analysis, marked in cases
    ]


def _case_table(cases: Iterable[Case], measure: str) -> pd.DataFrame:
    return pd.DataFrame(
        [(case.depth, case.analysis.id, case.analysis.text) for case in cases],
        columns=[measure, "id", "text"],
    )
