"""The commands' arguments. An option left out is None, so that the defaults stay in the library."""

from argparse import (
    ArgumentParser,
    Namespace,
    RawDescriptionHelpFormatter,
    _SubParsersAction,
)
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NoReturn, TypeAlias

from recursionlib.tools.command import commands
from recursionlib.tools.command.search import search

_SUMMARY = "Bayesian comparison of probabilistic grammars, with and without recursion."
_CORPUS = "adam, or a file, folder or ZIP of CHAT, CoNLL-U, trees or tag sequences"
_GRAMMAR = "R-CFG, B-CFG, N-CFG or a grammar file"


class _Parser(ArgumentParser):
    """A parser whose errors are one line, and whose examples keep their line breaks."""

    def __init__(self, **options: Any) -> None:
        # Abbreviations would break whenever a flag is added.
        super().__init__(allow_abbrev=False, formatter_class=RawDescriptionHelpFormatter, **options)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message}. For an example, run: {self.prog} --help\n")


_Subparsers: TypeAlias = "_SubParsersAction[_Parser]"


def parser() -> ArgumentParser:
    """The parser of the whole command line. It sets `run` to the chosen command's function."""
    example = "example:\n  recursionlib compare adam R-CFG B-CFG N-CFG --common"
    top = _Parser(prog="recursionlib", description=_SUMMARY, epilog=example)
    top.add_argument("--version", action="version", version=f"%(prog)s {version('recursionlib')}")
    subparsers = top.add_subparsers(required=True, metavar="COMMAND")
    for add_command in (_compare, _corpus, _grammar, _parse, _depth, _search, _report, _paper):
        add_command(subparsers)
    return top


def _command(
    subparsers: _Subparsers,
    run: Callable[[Namespace], int | None],
    summary: str,
    examples: list[str],
) -> ArgumentParser:
    """Add a command, which takes its name from the function that runs it."""
    name = run.__name__
    lines = [f"  recursionlib {name} {example}" for example in examples]
    epilog = "\n".join(["examples:", *lines])
    command = subparsers.add_parser(name, help=summary, description=summary, epilog=epilog)
    command.set_defaults(run=run)
    return command


def _compare(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.compare,
        "score grammars on the same sentences",
        examples=[
            "adam R-CFG B-CFG N-CFG --common",
            "Brown/Eve mine.cfg B-CFG --also Brown/Sarah --ages 24 36 --json",
            "adam R-CFG B-CFG N-CFG --common --count two-stage",
        ],
    )
    _add_comparison(command)
    _add_count(command)
    command.add_argument(
        "--interval",
        action="store_true",
        help="add bootstrap intervals and each grammar's share of wins",
    )
    command.add_argument(
        "--evidence", action="store_true", help="add the marginal likelihood and its standard error"
    )
    formats = command.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print a list of rows")
    formats.add_argument("--latex", action="store_true", help="print the scores as a LaTeX table")


def _corpus(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.corpus,
        "count what a corpus holds, and save it as a table of tag sequences",
        examples=["Brown/Adam --out adam.tsv", "Brown.zip --speakers child --exclude none --json"],
    )
    command.add_argument("paths", metavar="PATH", nargs="+", help=_CORPUS)
    command.add_argument("--out", metavar="FILE", help="write the table here")
    command.add_argument(
        "--json", action="store_true", help="print the totals and the ledger as JSON"
    )
    _add_reading(command, also=False)


def _grammar(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.grammar,
        "read a base grammar off a treebank's sentences of up to 12 tags",
        examples=[
            "UD_French-Rhapsodie --out french.cfg",
            "wsj.mrg --tags paper --coverage 0.9 --max-length 15 --out wsj.cfg",
        ],
    )
    command.add_argument(
        "paths", metavar="TREEBANK", nargs="+", help="CoNLL-U, bracketed trees or CHAT with %%gra"
    )
    command.add_argument("--out", metavar="FILE", required=True, help="write the grammar here")
    command.add_argument(
        "--coverage",
        metavar="SHARE",
        type=float,
        help="keep the commonest rules that derive this share of the trees (default: 0.85)",
    )
    _add_reading(command, also=False)


def _parse(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.parse,
        "show a sentence's best trees, or why it has none",
        examples=['R-CFG "det n v"', 'B-CFG "pro v det n prep det n" -k 3 --corpus adam'],
    )
    command.add_argument("grammar", metavar="GRAMMAR", help=_GRAMMAR)
    command.add_argument(
        "sentence", metavar="TAGS", nargs="+", help="the sentence's tags, separated by spaces"
    )
    command.add_argument("-k", metavar="N", type=int, default=1, help="how many trees (default: 1)")
    command.add_argument("--corpus", help="first fit the grammar's weights to this corpus")
    _add_count(command)
    command.add_argument(
        "--json", action="store_true", help="print the trees, or the reason, as JSON"
    )
    _add_reading(command)
    _add_fitting(command)


def _depth(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.depth,
        "count how deep a kind of phrase goes in real trees, and compare groups",
        examples=[
            "fr_rhapsodie-ud-train.conllu --site noun",
            "UD_French-Rhapsodie UD_English-PUD --site clause --out results",
            "Brown/Adam Brown/Eve --site clause --speakers child --by child,age",
            "ud-treebanks.tgz --site 'nmod[Case=Gen][left]' --on-error ledger --out results",
            "wsj.mrg --site 'NP>PP,NP>SBAR' --json",
        ],
    )
    command.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="a treebank: CoNLL-U, bracketed trees or CHAT, in a file, folder or archive "
        "(.zip, .tgz, .gz, .xz, .bz2); each subfolder named UD_* is a treebank of its own",
    )
    command.add_argument(
        "--site",
        required=True,
        help="noun, possessor, clause, or links such as nmod,acl or 'NP>PP,NP>S'; a link may have "
        "conditions, as in 'nmod[Case=Gen]' or 'advcl[left]'",
    )
    command.add_argument(
        "--by",
        metavar="KEY",
        action="append",
        help="group the sentences by treebank, file, speaker, role, generation, child, age, or "
        "the key of a CoNLL-U comment; may be repeated, or joined by commas",
    )
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    command.add_argument(
        "--out", metavar="DIR", help="write the figures, the tables and a page here"
    )
    command.add_argument("--seed", metavar="N", type=int, help="has no effect: nothing is random")
    _add_reading(command, also=False, alters_trees=False)


def _search(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        search,
        "search for the grammar with the greatest posterior",
        examples=[
            "adam --start R-CFG --out found.cfg",
            "UD_French-Rhapsodie --tags source --max-length 15 --out french.cfg",
            "strings.txt --count tokens --out strings.cfg --json",
        ],
    )
    command.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    command.add_argument(
        "--out", metavar="FILE", required=True, help="write the best grammar found here"
    )
    command.add_argument(
        "--start", metavar="GRAMMAR", help=f"{_GRAMMAR} to start from (default: nothing)"
    )
    command.add_argument(
        "--finite-state",
        action="store_true",
        help="allow no symbol to return with material on both sides",
    )
    command.add_argument(
        "--effort", metavar="X", type=float, help="scales the work of each climb (default: 1)"
    )
    command.add_argument("--climbs", metavar="N", type=int, help="independent climbs (default: 2)")
    command.add_argument("--seed", metavar="N", type=int, help="for the moves (default: 0)")
    _add_count(command, two_stage=False)
    command.add_argument("--json", action="store_true", help="print the result as JSON")
    _add_reading(command)
    _add_prior(command)


def _report(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.report,
        "compare grammars, and write a report with tables and a figure",
        examples=[
            "sentences.csv flat.cfg nested.cfg --out results",
            "adam R-CFG B-CFG N-CFG --common --out results",
        ],
    )
    _add_comparison(command)
    command.add_argument(
        "--out", metavar="DIR", required=True, help="the folder for report.html and the tables"
    )


def _paper(subparsers: _Subparsers) -> None:
    command = _command(
        subparsers,
        commands.paper,
        "rebuild the paper's tables, figures and report",
        examples=[
            "--out figures",
            "--out mine --only replication --base mine.cfg",
            "--out eve --corpus Brown/Eve --depth 3",
        ],
    )
    command.add_argument(
        "--out", metavar="DIR", required=True, help="the folder for report.html and the rest"
    )
    command.add_argument(
        "--only",
        metavar="PART",
        help="replication (Table 1, Figures 1 and 2), or a notebook such as piraha",
    )
    command.add_argument("--corpus", help=f"{_CORPUS} (default: adam)")
    command.add_argument(
        "--base", metavar="GRAMMAR", help="the grammar that the others derive from (default: R-CFG)"
    )
    command.add_argument(
        "--depth", metavar="N", type=int, help="the limit on stacked modifiers (default: 2)"
    )
    command.add_argument(
        "--effort",
        type=float,
        help="scales all sampling; under 1 gives a marked draft (default: 1)",
    )
    _add_reading(command)
    _add_prior(command, vocabulary=False)
    _add_fitting(command)


def _add_comparison(command: ArgumentParser) -> None:
    """The arguments that `compare` and `report` share."""
    command.add_argument("corpus", metavar="CORPUS", help=_CORPUS)
    command.add_argument("grammars", metavar="GRAMMAR", nargs="+", help=_GRAMMAR)
    command.add_argument(
        "--common", action="store_true", help="score only the sentences that all the grammars parse"
    )
    _add_reading(command)
    _add_prior(command)
    _add_fitting(command)


def _add_count(command: ArgumentParser, two_stage: bool = True) -> None:
    choices = ["types", "tokens"]
    meaning = "count each distinct sentence once (types, the default) or every time (tokens)"
    if two_stage:
        choices.append("two-stage")
        meaning += ", or let a Pitman-Yor process account for the repeats (two-stage)"
    command.add_argument("--count", choices=choices, help=meaning)


def _add_reading(command: ArgumentParser, also: bool = True, alters_trees: bool = True) -> None:
    """`depth` counts every tree as it stands, and so has no option that `alters_trees`."""
    group = command.add_argument_group("reading the corpus")
    if also:
        group.add_argument(
            "--also",
            metavar="PATH",
            action="append",
            default=[],
            help="read this too; may be repeated",
        )
    group.add_argument(
        "--speakers",
        metavar="WHO",
        help="adults (default), child, all, or roles or codes such as Mother,FAT",
    )
    group.add_argument(
        "--ages",
        metavar=("LOW", "HIGH"),
        nargs=2,
        type=_age,
        help="the child's age, in months or as '2;6'; either may be any",
    )
    if alters_trees:
        group.add_argument(
            "--exclude",
            metavar="KINDS",
            help="all, none, or some of complement, subordinate, conjunction, serial, "
            "topicalized, joined by commas",
        )
        group.add_argument(
            "--tags", help="paper (default for English CHAT and CoNLL-U), source, or a mapping file"
        )
        group.add_argument("--column", metavar="NAME", help="a table's column of tags")
        group.add_argument(
            "--max-length", metavar="N", type=int, help="put longer sentences on the ledger"
        )
    group.add_argument(
        "--on-error",
        choices=["raise", "ledger"],
        help="stop at a malformed line (default), or count it and go on",
    )


def _age(text: str) -> str | None:
    return None if text == "any" else text


def _add_prior(command: ArgumentParser, vocabulary: bool = True) -> None:
    group = command.add_argument_group("the prior")
    group.add_argument(
        "--p", type=float, help="the parameter of its geometric distributions (default: 0.5)"
    )
    group.add_argument(
        "--grid",
        metavar="N",
        type=int,
        help="rule probabilities come in steps of 1/N (default: 100)",
    )
    if vocabulary:
        group.add_argument(
            "--vocabulary",
            metavar="N",
            type=int,
            help="symbols to choose from (default: non-terminals and tags)",
        )


def _add_fitting(command: ArgumentParser) -> None:
    group = command.add_argument_group("fitting")
    group.add_argument(
        "--restarts",
        metavar="N",
        type=int,
        help="random starts, besides the grammar's own weights (default: 15 or more)",
    )
    group.add_argument("--seed", metavar="N", type=int, help="for the random starts (default: 0)")
