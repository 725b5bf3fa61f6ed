"""The commands' arguments. An option that is not given is None, so that the defaults stay in the library."""

import argparse
from collections.abc import Callable
from typing import Any, NoReturn

from recursionlib.cli import commands

_SUMMARY = "Bayesian comparison of probabilistic grammars, with and without recursion."
_CORPUS = "adam, or a file, folder or ZIP of CHAT, CoNLL-U, trees or tag sequences"
_GRAMMAR = "R-CFG, B-CFG, N-CFG or a grammar file"


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # Abbreviations would break whenever a flag is added.
        super().__init__(
            allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter, **options
        )

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}. For an example, run: {self.prog} --help\n")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version

        print("recursionlib", version("recursionlib"))
        parser.exit()


def parser() -> argparse.ArgumentParser:
    example = "example:\n  recursionlib compare adam R-CFG B-CFG N-CFG --common"
    top = _Parser(prog="recursionlib", description=_SUMMARY, epilog=example)
    top.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")

    def command(
        run: Callable[[argparse.Namespace], int | None], summary: str, *examples: str
    ) -> _Parser:
        epilog = "examples:" + "".join(
            f"\n  recursionlib {run.__name__} {example}" for example in examples
        )
        sub = subparsers.add_parser(run.__name__, help=summary, description=summary, epilog=epilog)
        sub.set_defaults(run=run)
        return sub

    sub = command(
        commands.compare,
        "score grammars on the same sentences",
        "adam R-CFG B-CFG N-CFG --common",
        "Brown/Eve mine.cfg B-CFG --also Brown/Sarah --ages 24 36 --json",
    )
    _contestants(sub)
    sub.add_argument(
        "--interval",
        action="store_true",
        help="add bootstrap intervals and each grammar's share of wins",
    )
    sub.add_argument(
        "--evidence", action="store_true", help="add the marginal likelihood and its standard error"
    )
    form = sub.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list of rows")
    form.add_argument("--latex", action="store_true", help="print the scores as a LaTeX table")

    sub = command(
        commands.corpus,
        "count what a corpus holds, and save it as a table of tag sequences",
        "Brown/Adam --out adam.tsv",
        "Brown.zip --speakers child --exclude none --json",
    )
    sub.add_argument("paths", metavar="PATH", nargs="+", help=_CORPUS)
    sub.add_argument("--out", metavar="FILE", help="write the table here")
    sub.add_argument("--json", action="store_true", help="print the totals and the ledger as JSON")
    _reading(sub, also=False)

    sub = command(
        commands.parse,
        "show a sentence's best trees, or why it has none",
        'R-CFG "det n v"',
        'B-CFG "pro v det n prep det n" -k 3 --corpus adam',
    )
    sub.add_argument("grammar", metavar="GRAMMAR", help=_GRAMMAR)
    sub.add_argument(
        "sentence", metavar="TAGS", nargs="+", help="the sentence's tags, separated by spaces"
    )
    sub.add_argument("-k", metavar="N", type=int, default=1, help="how many trees (default: 1)")
    sub.add_argument("--corpus", help="first fit the grammar's weights to this corpus")
    sub.add_argument("--json", action="store_true", help="print the trees, or the reason, as JSON")
    _reading(sub)
    _fitting(sub)

    sub = command(
        commands.depth,
        "count how deep a kind of phrase goes in real trees, and test for a bound",
        "fr_rhapsodie-ud-train.conllu --site noun",
        "UD_French-Rhapsodie UD_English-PUD --site clause --out results",
        "wsj.mrg --site 'NP>PP,NP>SBAR' --json",
    )
    sub.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="a treebank: CoNLL-U, bracketed trees or CHAT, in a file, folder or ZIP",
    )
    sub.add_argument(
        "--site",
        required=True,
        help="noun, possessor, clause, or links such as nmod,acl or 'NP>PP,NP>S'",
    )
    sub.add_argument("--json", action="store_true", help="print the result as JSON")
    sub.add_argument("--out", metavar="DIR", help="write the figure, the tables and a page here")
    sub.add_argument("--seed", metavar="N", type=int, help="for the intervals (default: 0)")
    _reading(sub, also=False)

    sub = command(
        commands.search,
        "search for the grammar with the greatest posterior",
        "adam --start R-CFG --out found.cfg",
        "UD_French-Rhapsodie --tags source --max-length 15 --out french.cfg",
    )
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    sub.add_argument(
        "--out", metavar="FILE", required=True, help="write the best grammar found here"
    )
    sub.add_argument(
        "--start", metavar="GRAMMAR", help=f"{_GRAMMAR} to start from (default: nothing)"
    )
    sub.add_argument(
        "--finite-state",
        action="store_true",
        help="allow no symbol to return with material on both sides",
    )
    sub.add_argument(
        "--effort", metavar="X", type=float, help="scales the work of each climb (default: 1)"
    )
    sub.add_argument("--climbs", metavar="N", type=int, help="independent climbs (default: 2)")
    sub.add_argument(
        "--max-length", metavar="N", type=int, help="put longer sentences on the ledger"
    )
    sub.add_argument("--seed", metavar="N", type=int, help="for the moves (default: 0)")
    sub.add_argument(
        "--json", action="store_true", help="print the scores, climbs, moves and symbols as JSON"
    )
    _reading(sub)
    _prior(sub)

    sub = command(
        commands.report,
        "compare grammars, and write a report with tables and a figure",
        "sentences.csv flat.cfg nested.cfg --out results",
        "adam R-CFG B-CFG N-CFG --common --out results",
    )
    _contestants(sub)
    sub.add_argument(
        "--out", metavar="DIR", required=True, help="the folder for report.html and the tables"
    )

    sub = command(
        commands.paper,
        "rebuild the paper's tables, figures and report",
        "--out figures",
        "--out mine --only replication --base mine.cfg",
        "--out eve --corpus Brown/Eve --depth 3",
    )
    sub.add_argument(
        "--out", metavar="DIR", required=True, help="the folder for report.html and the rest"
    )
    sub.add_argument(
        "--only",
        metavar="PART",
        help="replication (Table 1, Figures 1 and 2), or a notebook such as piraha",
    )
    sub.add_argument("--corpus", help=f"{_CORPUS} (default: adam)")
    sub.add_argument(
        "--base", metavar="GRAMMAR", help="the grammar that the others derive from (default: R-CFG)"
    )
    sub.add_argument(
        "--depth", metavar="N", type=int, help="the limit on stacked modifiers (default: 2)"
    )
    sub.add_argument(
        "--effort",
        type=float,
        help="scales all sampling; under 1 gives a marked draft (default: 1)",
    )
    _reading(sub)
    _prior(sub, vocabulary=False)
    _fitting(sub)
    return top


def _contestants(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    sub.add_argument("grammars", metavar="GRAMMAR", nargs="+", help=_GRAMMAR)
    sub.add_argument(
        "--common", action="store_true", help="score only the sentences that all the grammars parse"
    )
    _reading(sub)
    _prior(sub)
    _fitting(sub)


def _reading(sub: argparse.ArgumentParser, also: bool = True) -> None:
    add = sub.add_argument_group("reading the corpus").add_argument
    if also:
        add(
            "--also",
            metavar="PATH",
            action="append",
            default=[],
            help="read this too; may be repeated",
        )
    add(
        "--speakers",
        metavar="WHO",
        help="adults (default), child, all, or roles or codes such as Mother,FAT",
    )
    add(
        "--ages",
        metavar=("LOW", "HIGH"),
        nargs=2,
        type=lambda age: None if age == "any" else age,
        help="the child's age, in months or as '2;6'; either may be any",
    )
    add(
        "--exclude",
        metavar="KINDS",
        help="all, none, or some of complement, subordinate, conjunction, serial, topicalized, joined by commas",
    )
    add("--tags", help="paper (default for transcripts), source, or a mapping file")
    add(
        "--division",
        choices=["sentences", "utterances"],
        help="the unit of the Piraha trees (default: sentences)",
    )
    add(
        "--on-error",
        choices=["raise", "ledger"],
        help="stop at a malformed line (default), or count it and go on",
    )


def _prior(sub: argparse.ArgumentParser, vocabulary: bool = True) -> None:
    add = sub.add_argument_group("the prior").add_argument
    add("--p", type=float, help="the parameter of its geometric distributions (default: 0.5)")
    add(
        "--grid",
        metavar="N",
        type=int,
        help="rule probabilities come in steps of 1/N (default: 100)",
    )
    if vocabulary:
        add(
            "--vocabulary",
            metavar="N",
            type=int,
            help="symbols to choose from (default: non-terminals and tags)",
        )


def _fitting(sub: argparse.ArgumentParser) -> None:
    add = sub.add_argument_group("fitting").add_argument
    add(
        "--restarts",
        metavar="N",
        type=int,
        help="random starts, besides the grammar's own weights (default: 15)",
    )
    add("--seed", metavar="N", type=int, help="for the random starts (default: 0)")
