"""The `recursionlib` command. Results go to standard output; progress, warnings and errors to standard error."""

import argparse
import gc
import json
import math
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import recursionlib as rl
from recursionlib.errors import InputError, InputWarning

Arguments = argparse.Namespace


def _compare(args: Arguments) -> None:
    from recursionlib.comparison import rows

    table = rows(args.grammars, args.corpus, args.common, **_given(args, "restarts", "seed"))
    if args.json:
        _print_json(table)
        return
    columns = ["grammar", "rules", "nonterminals", "log_prior", "log_likelihood", "log_posterior", "behind"]
    shown = [{**row, "behind": "eliminated"} if row["eliminated"] else row for row in table]
    _print_table([columns, *([row[column] for column in columns] for row in shown)])
    first = table[0]
    print(
        f"\nTypes: {first['types']:,} scored, {first['set_aside']:,} set aside (no grammar parses them)"
        + (f", {first['left_out']:,} left out (only some do)." if args.common else ".")
    )


def _corpus(args: Arguments) -> None:
    corpus = rl.load_corpus(args.path)
    if args.out:
        if Path(args.out).resolve() == Path(args.path).resolve():
            raise InputError("--out would overwrite the input; choose another name", args.out)
        corpus.save(args.out)
    totals = {"utterances": corpus.utterances, "tokens": corpus.tokens, "types": corpus.types}
    if args.json:
        _print_json({**totals, "ledger": dict(corpus.ledger)})
        return
    print(f"{corpus.utterances:>9,}  utterances read")
    for reason, count in corpus.ledger.items():
        print(f"{-count:>9,}  {reason}")
    print(f"{corpus.tokens:>9,}  tokens of {corpus.types:,} types")


def _paper(args: Arguments) -> None:
    from recursionlib.report import build_paper

    build_paper(args.out, **_given(args, "corpus", "seed"))
    print(Path(args.out) / "report.html")


def _given(args: Arguments, *names: str) -> dict[str, Any]:
    """The options that the user set, so that the defaults stay in one place: the library."""
    return {name: getattr(args, name) for name in names if getattr(args, name) is not None}


def _print_table(rows: list[list[Any]]) -> None:
    cells = [[f"{value:z.2f}" if isinstance(value, float) else str(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for name, *numbers in cells:
        print(name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:]), sep="  ")


def _print_json(value: Any) -> None:
    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return [finite(inner) for inner in item]
        return None if isinstance(item, float) and not math.isfinite(item) else item

    print(json.dumps(finite(value), indent=2, allow_nan=False))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="recursionlib", description=rl.__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(run: Callable[[Arguments], None], summary: str, example: str) -> argparse.ArgumentParser:
        name = run.__name__.lstrip("_")
        sub = commands.add_parser(
            name, help=summary, description=summary, epilog=f"example: recursionlib {name} {example}"
        )
        sub.set_defaults(run=run)
        return sub

    sub = command(_compare, "score grammars on the same sentences", "adam R-CFG B-CFG N-CFG --common")
    sub.add_argument("corpus", metavar="CORPUS", help="a bundled name, a file or a folder")
    sub.add_argument("grammars", metavar="GRAMMAR", nargs="+", help="R-CFG, B-CFG, N-CFG or a file")
    sub.add_argument("--common", action="store_true", help="score only the sentences that all the grammars parse")
    sub.add_argument("--restarts", type=int, help="random starts of EM, besides the grammar's own weights")
    sub.add_argument("--seed", type=int, help="for the random starts")
    sub.add_argument("--json", action="store_true", help="print a list of rows")

    sub = command(_corpus, "turn transcripts into a table of tag sequences", "Brown/Adam --out adam.tsv")
    sub.add_argument("path", metavar="PATH")
    sub.add_argument("--out", metavar="FILE", help="write the table here")
    sub.add_argument("--json", action="store_true", help="print the totals and the ledger as JSON")

    sub = command(_paper, "rebuild the paper's tables, figures and report", "--out figures")
    sub.add_argument("--out", metavar="DIR", required=True)
    sub.add_argument("--corpus", metavar="PATH", help="raw transcripts or a table, in place of the bundled one")
    sub.add_argument("--seed", type=int)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    if argv is None:
        gc.set_threshold(100_000)  # importing numba makes many objects, and no garbage
    with warnings.catch_warnings():
        warnings.simplefilter("default", InputWarning)
        warnings.showwarning = lambda message, *_, **__: print(f"warning: {message}", file=sys.stderr)
        try:
            args.run(args)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 141
        except (InputError, OSError) as error:
            print(f"recursionlib: error: {error}", file=sys.stderr)
            return 2
        except KeyboardInterrupt:
            print("recursionlib: interrupted", file=sys.stderr)
            return 130
    if argv is None:
        gc.freeze()  # spares a last collection at exit
    return 0
