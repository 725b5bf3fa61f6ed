"""How each bundled table is derived.

`python -m recursionlib.corpus.bundled RAW_FOLDER OUT` writes them all.
"""

import argparse
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from recursionlib.corpus import Corpus, load_corpus
from recursionlib.errors import InputError


class Recipe(NamedTuple):
    """Where a table comes from, and what it says of its source."""

    path: str  # below the folder of raw corpora
    options: Mapping[str, Any]  # of load_corpus
    credit: str
    licence: str


def _childes(path: str, source: str, speakers: str = "adults") -> Recipe:
    """The recipe for transcripts in a folder that is named for the year of their tagging."""
    release = Path(path).parts[0]
    year = release.rpartition("-")[2]
    credit = f"Derived from {source}, in CHILDES (MacWhinney 2000), as tagged in {year}"
    return Recipe(path, {"speakers": speakers}, credit, "CC BY-NC-SA 3.0")


_ADAM = "the Adam transcripts of Brown (1973)"
_FAMILIES = {  # each one's folder, and whom to credit
    "adam": ("brown-2017/Adam", _ADAM),
    "eve": ("brown-2017/Eve", "the Eve transcripts of Brown (1973)"),
    "sarah": ("brown-2017/Sarah", "the Sarah transcripts of Brown (1973)"),
    "kuczaj": ("childes-2025/Kuczaj", "Stan Kuczaj's corpus (doi:10.21415/T5H30R)"),
    "sachs": ("childes-2025/Sachs", "Jacqueline Sachs's corpus (doi:10.21415/T5460C)"),
    "suppes": ("childes-2025/Suppes", "Patrick Suppes's corpus (doi:10.21415/T5WS4K)"),
    "weist": ("childes-2025/Weist", "Richard Weist's corpus (doi:10.21415/T5KW3F)"),
    "wells": ("childes-2025/Wells", "Gordon Wells's corpus (doi:10.21415/T5T60K)"),
}
_GUM = (
    "Derived from the conversations in GUM (Zeldes 2017, and the GUM annotators), "
    "from John Du Bois's Santa Barbara Corpus"
)
_PIRAHA = (
    "Derived from the Pirahã corpus of Futrell, Stearns, Everett, Piantadosi and Gibson (2016), "
    "from texts collected by Steve Sheldon and Dan Everett"
)
RECIPES = {
    **{name: _childes(*family) for name, family in _FAMILIES.items()},
    **{f"{name}-child": _childes(*family, "child") for name, family in _FAMILIES.items()},
    "adam-2012": _childes("brown-2012/Adam", _ADAM),
    "adam-2025": _childes("childes-2025/Adam", _ADAM),
    "gum": Recipe("gum-conversation", {}, _GUM, "CC BY-NC-SA 4.0"),
    "piraha": Recipe("piraha/corpus.txt", {}, _PIRAHA, "CC BY-SA"),
    "piraha-utterances": Recipe(
        "piraha/corpus.txt", {"division": "utterances"}, _PIRAHA, "CC BY-SA"
    ),
}


def derive(name: str, raw: Path) -> Corpus:
    """One bundled corpus, from the folder of raw corpora."""
    path, options, credit, licence = RECIPES[name]
    return replace(load_corpus(raw / path, **options), name=name, credit=credit, licence=licence)


def main() -> None:
    """Write every table. None is replaced unless all can be derived."""
    parser = argparse.ArgumentParser(description="Derive every bundled corpus table again.")
    parser.add_argument(
        "raw", type=Path, help="the folder of raw corpora; see data/corpora/README.md"
    )
    parser.add_argument("out", type=Path, help="the folder for the tables")
    arguments = parser.parse_args()
    try:
        corpora = [derive(name, arguments.raw) for name in RECIPES]
        for corpus in corpora:
            corpus.save(arguments.out / f"{corpus.name}.tsv")
            print(corpus)
    except InputError as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
