"""The figure, the tables and the page that `recursionlib depth --out` writes."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from recursionlib import plots
from recursionlib.depths.result import Depth
from recursionlib.files import StrPath
from recursionlib.outputs import check_targets, publish
from recursionlib.plots.images import image
from recursionlib.report.page import save_table
from recursionlib.report.render import document
from recursionlib.report.stopping import scratch_folder

_WIDE_TREES = "<style>.scroll:has(.drawing) { margin-right: min(0px, 23rem - 50vw); }</style>"
_METHOD = (
    "A site is a set of links from a parent to a child. A link's level is the number of the site's "
    "links from the root down to it, and a sentence's depth is its highest level. The Bayes factor "
    "weighs a bound against a rate of going deeper that is steady or fades; over 20, it is called "
    "a bound. No corpus can show that depth is unbounded. "
    "This page quotes the treebank: check its terms before you share it."
)


def write_depth(result: Depth, out: StrPath, inputs: Sequence[object]) -> list[Path]:
    each = result.parts or [result]
    with (
        scratch_folder() as folder,
        plt.style.context(
            [
                "default",
                plots.STYLE,
                {"font.size": 11, "axes.titlesize": 11, "figure.titlesize": 11},
            ]
        ),
    ):
        figure = plots.depths(result)
        for kind in ("png", "pdf"):
            (folder / f"depth.{kind}").write_bytes(image(figure, kind))
        plt.close(figure)
        save_table(pd.concat(one.rates for one in each), folder / "depth.csv")
        save_table(result.summary(), folder / "depth_verdicts.csv")
        cases = [
            pd.concat([one.examples, one.centre_examples]).assign(treebank=one.name) for one in each
        ]
        columns = ["treebank", "id", "depth", "degree", "text"]
        save_table(
            pd.concat(cases)[columns].astype({"depth": "Int64", "degree": "Int64"}),
            folder / "depth_sentences.csv",
        )
        title = f"How deep does the site “{result.site}” go?"
        heading = f"{_WIDE_TREES}<h1>{escape(title)}</h1>"
        body = f"{heading}\n{result._repr_html_(drawn=10)}\n<p>{escape(_METHOD)}</p>"
        page = document(title, body)
        (folder / "depth.html").write_text(page, encoding="utf-8", errors="backslashreplace")
        files = {Path(file.name): file for file in sorted(folder.iterdir())}
        check_targets([Path(out, name) for name in files], inputs)
        publish(files, Path(out))
        return [Path(out, name) for name in files]
