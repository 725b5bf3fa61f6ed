"""The record of what the saved searches were run on, by which the report knows if they are stale.

`data/search/run.py` writes the record, and the notebook on the search checks it.
"""

from pathlib import Path

import pandas as pd

from recursionlib.corpus import Corpus
from recursionlib.grammar import Grammar
from recursionlib.report.fingerprints import fingerprint

RECORD = "inputs.csv"


def training_half(corpus: Corpus) -> Corpus:
    """Take every other transcript, for the search whose grammar is tested on the rest."""
    chosen = sorted({row.transcript for row in corpus.occurrences})[::2]
    rows = tuple(row for row in corpus.occurrences if row.transcript in chosen)
    return Corpus(f"{corpus.name}-half", rows)


def record(start: Grammar, adam: Corpus, piraha: Corpus) -> pd.DataFrame:
    """Fingerprint the start grammar and the types of each corpus's searches.

    Adam's are on the types that `start` parses, and on their training half. Pirahã's have no start.
    """
    parsed = adam.parsed_by(start)
    rows = [
        ("adam", _of_grammar(start), _of_types(parsed, training_half(parsed))),
        ("piraha", "", _of_types(piraha)),
    ]
    return pd.DataFrame(rows, columns=["corpus", "grammar", "sentences"])


def up_to_date(folder: Path, present: pd.DataFrame) -> list[str]:
    """Name the corpora whose searches in `folder` have the same record as the `present` one."""
    if not (folder / RECORD).exists():  # the searches were begun again, and have not finished
        return []
    recorded = pd.read_csv(folder / RECORD, dtype=str, keep_default_na=False)
    return list(present.merge(recorded)["corpus"])


def _of_grammar(grammar: Grammar) -> str:
    """Only the start symbol, the rules and their weights count, in any order."""
    rules = sorted(f"{rule} [{rule.weight}]" for rule in grammar.rules)
    return fingerprint([grammar.start, rules])


def _of_types(*corpora: Corpus) -> str:
    return fingerprint([sorted(corpus.sentences) for corpus in corpora])
