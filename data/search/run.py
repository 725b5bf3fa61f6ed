"""The report's searches: run.py OUT writes the grammars found, and the tables of README.md.

The studies, seeds and efforts were fixed before any of them was run. The cap on the samples' length
came afterwards. The trees only judge the grammars: no search sees them, or is chosen by them.
"""

import os
import sys
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

import recursionlib as rl
from recursionlib.readers.options import Options
from recursionlib.tools.checks.bracketing import score
from recursionlib.tools.checks.gold import Gold, GoldTrees, read_gold
from recursionlib.tools.search.drafts import self_embeds

sys.path.append(str(rl.NOTEBOOKS))
from searches import RECORD, record, training_half

SHARED = Path(os.environ.get("RECURSIONLIB_SHARED", Path(__file__).parents[3] / "shared"))
TREEBANK = SHARED / "corpora" / "childes-treebank"
SEEDS = range(3)
SAMPLES = 9  # corpora from each best finite-state grammar
GAP_EFFORT = {"adam": 0.15, "piraha": 0.05}  # the same for the real corpus and for each sample
WRITTEN = ("R-CFG", "B-CFG", "N-CFG")
BRACKET_SCORES = ["precision", "recall", "f1", "recall_NP", "recall_PP", "recall_VP"]

# Each start's name in the table, and the options of `rl.search` that it stands for.
STARTS: dict[str, dict[str, Any]] = {
    "R-CFG": {"start": "R-CFG"},
    "nothing": {},
    "finite-state": {"finite_state": True},
}

Row = dict[str, Any]


def searched(
    study: str, corpus: rl.Corpus, start: str, seed: int, effort: float, saved_as: Path | None
) -> tuple[rl.Search, Row]:
    """Run one search, save its grammar if there is a path for it, and make its row of the table."""
    options: dict[str, Any] = STARTS[start] | {"seed": seed, "effort": effort}
    found = rl.search(corpus, **options)
    if saved_as:
        heading = f"# Found by search, and not written by anyone: {options}\n# {found!r}\n"
        saved_as.write_text(heading + found.grammar.to_text(), encoding="utf-8")
    row = {
        "study": study,
        "corpus": corpus.name,
        "sample": 0,
        "start": start,
        "seed": seed,
        "effort": effort,
        "grammar": saved_as.stem if saved_as else "",
        "types": found.corpus.types,
        "rules": len(found.grammar.rules),
        "self_embeds": self_embeds(found.grammar.rules),
        "log_posterior": found.log_posterior,
        "other_climb": found.climbs["log_posterior"].iloc[-1],
    }
    print(row, file=sys.stderr)
    return found, row


def at_full_effort(study: str, corpus: rl.Corpus, start: str, seed: int, out: Path) -> Row:
    path = out / f"{corpus.name}-from-{start}-{seed}.cfg"
    _, row = searched(study, corpus, start, seed, effort=1, saved_as=path)
    return row


def sample_like(corpus: rl.Corpus, truth: rl.Grammar, seed: int) -> rl.Corpus:
    """Sample as many types as the corpus has, and none longer than its longest."""
    usual = rl.limits.max_length
    rl.limits.max_length = max(map(len, corpus))
    drawn = rl.sample(truth, types=corpus.types, seed=seed)
    rl.limits.max_length = usual
    return rl.Corpus(corpus.name, drawn.occurrences)


def gap(corpus: rl.Corpus, out: Path) -> Iterator[Row]:
    """Search both classes alike, on the corpus and on samples of its best finite-state grammar."""
    effort = GAP_EFFORT[corpus.name]
    starts = ("finite-state", "nothing")
    finite_state = []
    for start in starts:
        path = out / f"{corpus.name}-gap-{start}.cfg"
        found, row = searched("gap", corpus, start, seed=0, effort=effort, saved_as=path)
        if not row["self_embeds"]:
            finite_state.append(found)
        yield row

    truth = max(finite_state, key=lambda found: found.log_posterior).grammar
    for number in range(1, SAMPLES + 1):
        drawn = sample_like(corpus, truth, number)
        for start in starts:
            _, row = searched("gap", drawn, start, seed=0, effort=effort, saved_as=None)
            yield row | {"sample": number}


def searches(adam: rl.Corpus, piraha: rl.Corpus, out: Path) -> Iterator[Row]:
    for seed in SEEDS:
        for start in ("R-CFG", "nothing"):
            yield at_full_effort("best", adam, start, seed, out)
    yield at_full_effort("best", adam, "finite-state", 0, out)
    yield at_full_effort("held out", training_half(adam), "R-CFG", 0, out)
    yield from gap(adam, out)
    yield from gap(piraha, out)


def grammars_of_adam(adam: rl.Corpus, table: pd.DataFrame, out: Path) -> list[rl.Grammar]:
    """List the written grammars, fitted to Adam, and all that were found on Adam and saved."""
    written = [rl.fit(name, adam.parsed_by(name)).grammar for name in WRITTEN]
    names = [name for name in table["grammar"] if name.startswith("adam")]
    return written + [rl.load_grammar(out / f"{name}.cfg") for name in names]


def parsed_by_all(trees: Gold, grammars: list[rl.Grammar]) -> Gold:
    """Keep the trees whose sentences every grammar parses."""
    sentences = rl.load_corpus([sentence for sentence, _ in trees.trees])
    parsed = set(sentences.parsed_by(*grammars))
    common: GoldTrees = Counter()
    for (sentence, phrases), tokens in trees.trees.items():
        if sentence in parsed:
            common[sentence, phrases] = tokens
    return trees._replace(trees=common)


def bracket_scores(grammars: list[rl.Grammar], trees: Gold) -> pd.DataFrame:
    """Score each grammar as `checks.brackets` does, on its own sentences and on the common ones.

    A lax grammar parses more of the hard sentences, so only the common ones rank grammars fairly.
    """
    tables = []
    for scope, gold in {"own": trees, "common": parsed_by_all(trees, grammars)}.items():
        for grammar in grammars:
            # The warning counts the sentences that are left out; the table counts those scored.
            with warnings.catch_warnings(action="ignore", category=rl.InputWarning):
                table = score(grammar, gold)
            tables.append(table.assign(grammar=grammar.name, scope=scope))
    return pd.concat(tables)[["grammar", "scope", "parser", "sentences", *BRACKET_SCORES]]


def save(table: pd.DataFrame, path: Path) -> None:
    table.round(3).to_csv(path, index=False, lineterminator="\n")


def main(out: Path) -> None:
    if not TREEBANK.is_dir():
        sys.exit(f"There is no {TREEBANK}. Set RECURSIONLIB_SHARED to the folder above corpora/.")
    trees = read_gold(TREEBANK, Options.of(tags="paper"))
    start = rl.load_grammar("R-CFG")
    adam = rl.load_corpus("adam").parsed_by(start)
    piraha = rl.load_corpus("piraha")

    # The record goes first and comes back last, so that an unfinished run counts as stale.
    out.mkdir(parents=True, exist_ok=True)
    (out / RECORD).unlink(missing_ok=True)
    table = pd.DataFrame(searches(adam, piraha, out))
    save(table, out / "searches.csv")
    save(bracket_scores(grammars_of_adam(adam, table, out), trees), out / "brackets.csv")
    save(record(start, adam, piraha), out / RECORD)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
