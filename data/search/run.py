"""The report's searches: run.py OUT writes the grammars found, and a table of every search.

The studies, seeds and efforts were fixed before any of them was run. The cap on the samples' length
came afterwards.
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import recursionlib as rl
from recursionlib.searching.drafts import self_embeds

SEEDS = range(3)
SAMPLES = 9  # corpora from each best finite-state grammar
GAP_EFFORT = {"adam": 0.15, "piraha": 0.05}  # the same for the real corpus and for each sample


def training(adam: rl.Corpus) -> rl.Corpus:
    """Every other transcript. The rest are held out."""
    chosen = sorted({row.transcript for row in adam.occurrences})[::2]
    return rl.Corpus(
        "adam-half", tuple(row for row in adam.occurrences if row.transcript in chosen)
    )


def searched(
    study: str, corpus: rl.Corpus, out: Path | None, **options: Any
) -> tuple[rl.Search, dict[str, Any]]:
    """One search and its row of the table. Its grammar is saved if there is an `out`."""
    found = rl.search(corpus, **options)
    start = (
        "finite-state"
        if options.get("finite_state")
        else "R-CFG"
        if options.get("start")
        else "nothing"
    )
    name = (
        f"{corpus.name}-from-{start}-{options['seed']}"
        if study != "gap"
        else f"{corpus.name}-gap-{start}"
    )
    if out:
        heading = f"# Found by search, and not written by anyone: {options}\n# {found!r}\n"
        (out / f"{name}.cfg").write_text(heading + found.grammar.to_text(), encoding="utf-8")
    row = {
        "study": study,
        "corpus": corpus.name,
        "sample": 0,
        "start": start,
        "seed": options["seed"],
    }
    row |= {
        "effort": options.get("effort", 1),
        "grammar": name if out else "",
        "types": found.corpus.types,
    }
    row |= {"rules": len(found.grammar.rules), "self_embeds": self_embeds(found.grammar.rules)}
    row |= {
        "log_posterior": found.log_posterior,
        "other_climb": found.climbs["log_posterior"].iloc[-1],
    }
    print(row, file=sys.stderr)
    return found, row


def sample_like(corpus: rl.Corpus, truth: rl.Grammar, seed: int) -> rl.Corpus:
    """As many types as the corpus has, and none longer than its longest."""
    usual, rl.limits.max_length = rl.limits.max_length, max(map(len, corpus))
    drawn = rl.sample(truth, types=corpus.types, seed=seed)
    rl.limits.max_length = usual
    return rl.Corpus(corpus.name, drawn.occurrences)


def gap(corpus: rl.Corpus, out: Path) -> Iterator[dict[str, Any]]:
    """Both classes get the same budget, on the corpus and on samples as large from its best
    finite-state grammar.
    """
    options = {"effort": GAP_EFFORT[corpus.name], "seed": 0}
    both = [searched("gap", corpus, out, finite_state=only, **options) for only in (True, False)]
    yield from (row for _, row in both)
    truth = max(
        (found for found, row in both if not row["self_embeds"]),
        key=lambda found: found.log_posterior,
    ).grammar
    for number in range(1, SAMPLES + 1):
        drawn = sample_like(corpus, truth, number)
        for only in True, False:
            yield searched("gap", drawn, None, finite_state=only, **options)[1] | {"sample": number}


def searches(out: Path) -> Iterator[dict[str, Any]]:
    adam = rl.load_corpus("adam").parsed_by("R-CFG")
    for seed in SEEDS:
        for start in "R-CFG", None:
            yield searched("best", adam, out, start=start, seed=seed)[1]
    yield searched("best", adam, out, finite_state=True, seed=0)[1]
    yield searched("held out", training(adam), out, start="R-CFG", seed=0)[1]
    yield from gap(adam, out)
    yield from gap(rl.load_corpus("piraha"), out)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    pd.DataFrame(searches(folder)).round(3).to_csv(
        folder / "searches.csv", index=False, lineterminator="\n"
    )
