"""What a notebook shows and saves. README.md, beside this file, explains each helper."""

import re
import warnings
from base64 import b64encode
from collections.abc import Mapping
from html import escape, unescape
from inspect import cleandoc
from pathlib import Path
from shlex import quote

import matplotlib.pyplot as plt
import pandas as pd
from IPython.display import HTML, Markdown, display
from matplotlib.figure import Figure

import recursionlib as rl
from recursionlib.plumbing.display import html_image, html_table
from recursionlib.plumbing.prose import counted as counted
from recursionlib.plumbing.prose import listed as listed
from recursionlib.readers.names import proper_name as proper_name
from recursionlib.tools.outputs import to_csv
from recursionlib.tools.plots.images import data_url, image, laid_out

DATA = Path(__file__).parents[1] / "data"
# These stand at the top of the output folder. All else goes in supplement/.
MAIN = {"table1", "figure1", "figure2", "claims", "grammars", "comparison", "sentences", "tradeoff"}

_out = Path()
warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"


def start(out: str) -> None:
    """Choose the folder to write in, and the figures' style."""
    global _out
    if out == "../build/by-hand" and Path("notebooks").is_dir():  # run from the project's root
        out = "build/by-hand"
    _out = Path(out)
    plt.style.use(["default", rl.plots.STYLE])


def path(file: str) -> Path:
    """Say where an output belongs, and make its folder."""
    folder = _out if Path(file).stem in MAIN else _out / "supplement"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / file


def save(frame: pd.DataFrame, name: str) -> None:
    """Write a table as name.csv, without its index and to three decimal places."""
    path(f"{name}.csv").write_bytes(to_csv(frame))


def read(name: str, notebook: str) -> pd.DataFrame:
    """Read the table that another notebook saved."""
    file = path(f"{name}.csv")
    if not file.exists():
        command = f"recursionlib paper --only {notebook} --out {quote(str(_out.resolve()))}"
        remedy = f"With this notebook's parameters, run {notebook}.ipynb first, or: {command}"
        raise rl.InputError(f"is missing. {remedy}", file)
    return pd.read_csv(file, keep_default_na=False, na_values=[""])


def plain(text: object) -> str:
    """Keep a user's text, such as a name, from being read as Markdown, HTML or a formula."""
    return re.sub(r"[\\`*_\[\]<>&$#|~!\"'\n]", lambda mark: f"&#{ord(mark[0])};", str(text))


def say(markdown: str) -> None:
    """Show prose that has computed values in it."""
    display(Markdown(_with_minus_signs(cleandoc(markdown))))


def headed(frame: pd.DataFrame) -> pd.DataFrame:
    """Give a table headings such as "Log prior" in place of log_prior."""
    return frame.rename(columns=lambda name: name.replace("_", " ").capitalize())


def table(
    frame: pd.DataFrame, caption: str, data: pd.DataFrame | None = None, folded: bool = False
) -> None:
    """Show a table without its index. If it is rounded for show, offer the `data` behind it."""
    opening = re.findall(r"\w+", _text_of(caption).lower())[:6]
    link = _download(frame if data is None else data, "-".join(opening))
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    body = f'<div class="scroll">{html_table(rows)}</div>'
    if folded:
        _display(f"<details><summary>{_caption(caption)}</summary>{body}{link}</details>")
    else:
        _display(f"<figure><figcaption>{_caption(caption)} {link}</figcaption>{body}</figure>")


def show(figure: Figure, name: str, caption: str, data: pd.DataFrame) -> None:
    """Save a figure as name.pdf, and show it with a link to the `data` that it draws."""
    laid_out(figure)
    for kind in ("pdf", "png") if name in MAIN else ("pdf",):
        path(f"{name}.{kind}").write_bytes(image(figure, kind))
    description = escape(str(figure.get_label()) or _text_of(caption))
    picture = f'<img class="plot" alt="{description}" src="{data_url(figure)}">'
    link = _download(data, name)
    _display(f"<figure>{picture}<figcaption>{_caption(caption)} {link}</figcaption></figure>")


def trees(captioned: Mapping[str, rl.Tree]) -> None:
    """Show trees side by side, each over its caption."""
    figures = ""
    for caption, tree in captioned.items():
        drawing = html_image(tree.to_svg(), str(tree))
        figures += f"<figure>{drawing}<figcaption>{caption}</figcaption></figure>"
    _display(f'<div class="trees">{figures}</div>')


def _display(html: str) -> None:
    # Or Jupyter would read what lies between two tags such as PRP$ as a formula.
    display(HTML(f'<div class="mathjax_ignore">{html}</div>'))


def _caption(html: str) -> str:
    return re.sub(r"^(Figure|Table) \d+\.", r"<b>\g<0></b>", _with_minus_signs(cleandoc(html)))


def _with_minus_signs(text: str) -> str:
    return re.sub(r"(?<=[\s(])-(?=\d)", "\N{MINUS SIGN}", text)


def _text_of(html: str) -> str:
    return unescape(re.sub("<.*?>", "", html))


def _download(frame: pd.DataFrame, name: str) -> str:
    """A link that holds the file itself, so that the page can be sent on alone."""
    address = f"data:text/csv;base64,{b64encode(to_csv(frame)).decode()}"
    return f'<span class="sources"><a download="{name}.csv" href="{address}">Data</a></span>'
