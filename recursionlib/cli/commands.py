"""What each command does. Each imports what it needs, so that `--help` waits for nothing."""

import math
import sys
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import recursionlib as rl
from recursionlib.cli.printing import print_depth, print_frame, print_json, print_table
from recursionlib.errors import InputError, InputWarning
from recursionlib.files import write_text
from recursionlib.outputs import (
    READING,
    check_folder,
    check_out,
    check_targets,
    escaped,
    legible,
    located,
)

_PRIOR, _FITTING = ("p", "grid", "vocabulary"), ("restarts", "seed")
_INTERVAL = ["grammar", "behind", "low", "high", "win_share"]
_EVIDENCE = ["grammar", "bound", "evidence", "standard_error", "evidence_posterior"]
_NAMED = 5  # failures of each grammar that `compare` prints; --json has them all


def compare(args: Namespace) -> None:
    from recursionlib.comparing import full_rows

    prior = rl.Prior(**_given(args, *_PRIOR))
    comparison = rl.fit_grammars(
        args.grammars, _load(args), common=args.common, prior=prior, **_given(args, *_FITTING)
    )
    if args.latex:
        if args.interval or args.evidence:
            raise InputError(
                "--latex gives the scores alone; for the other columns use --json, or rl.to_latex in Python"
            )
        print(rl.to_latex(comparison.scores), end="")
        return
    table = full_rows(comparison, args.interval, args.evidence)
    if args.json:
        print_json(table)
        return
    columns = [
        "grammar",
        "rules",
        "nonterminals",
        "log_prior",
        "log_likelihood",
        "log_posterior",
        "behind",
    ]
    shown = [{**row, "behind": "eliminated"} if row["eliminated"] else row for row in table]
    print_table([columns, *([row[column] for column in columns] for row in shown)])
    for asked, more in (args.interval, _INTERVAL), (args.evidence, _EVIDENCE):
        if asked:
            print()
            print_table(
                [
                    more,
                    *([row[column] for column in more] for row in table if not row["eliminated"]),
                ]
            )
    first = table[0]
    shares = f"{first['type_share']:.1%} of the types and {first['token_share']:.1%} of the tokens"
    leaders = [row["grammar"] for row in table if row["behind"] < 0.05]
    print(
        f"\nBest: {' = '.join(leaders) or 'none'}, on {shares} of {escaped(comparison.corpus.name)}."
    )
    print(
        f"Types: {first['types']:,} scored, {first['set_aside']:,} set aside (no grammar parses them)"
        + (f", {first['left_out']:,} left out (only some do)." if args.common else ".")
    )
    for row in table:
        if row["note"]:
            print(f"{row['grammar']}: {row['note']}")
        if failures := row["failures"]:
            print(
                f"{row['grammar']} fails on {len(failures):,} of them:",
                *failures[:_NAMED],
                sep="\n  ",
            )
            if len(failures) > _NAMED:
                print(f"  and {len(failures) - _NAMED:,} more (--json lists all)")
    if all(row["eliminated"] for row in table):
        print(
            "Every grammar is eliminated. --common compares them on the sentences that all parse."
        )


def corpus(args: Namespace) -> None:
    if args.out is not None:
        check_targets([args.out], [*args.paths, args.tags])
    read = rl.load_corpus(*args.paths, **_given(args, *READING))
    if args.out is not None:
        legible(read).save(args.out)
    if args.json:
        totals = {"utterances": read.utterances, "tokens": read.tokens, "types": read.types}
        print_json({**totals, "ledger": dict(read.ledger)})
        return
    print(f"{read.utterances:>9,}  utterances read")
    for reason, count in read.ledger.items():
        print(f"{-count:>9,}  {reason}")
    print(f"{read.tokens:>9,}  tokens of {read.types:,} types")


def parse(args: Namespace) -> int:
    grammar, sentence = rl.load_grammar(args.grammar), " ".join(" ".join(args.sentence).split())
    if args.corpus is not None:
        whole = _load(args)
        parsed = whole.parsed_by(grammar)
        if not parsed.types:
            raise InputError(
                f"{grammar.name} parses none of its sentences, so there is nothing to fit",
                args.corpus,
            )
        if lost := whole.types - parsed.types:
            warnings.warn(
                f"the fit leaves out {lost:,} of {whole.types:,} types, which do not parse",
                InputWarning,
                1,
            )
        grammar = rl.fit(grammar, parsed, **_given(args, *_FITTING)).grammar
    elif args.also or _given(args, *READING, *_FITTING):
        raise InputError("the options for reading and fitting need --corpus")
    trees = rl.parse(grammar, sentence, args.k)
    if args.json:
        found = [{"tree": str(tree), "log_probability": tree.log_probability} for tree in trees]
        print_json(
            {
                "grammar": grammar.name,
                "sentence": sentence,
                "parses": found,
                "why": trees.why or None,
            }
        )
    elif trees:
        print("log_probability  probability  tree")
        for tree in trees:
            probability = math.exp(tree.log_probability)
            print(
                f"{tree.log_probability:z15.3f}  {format(probability, '.3g') if probability else '':>11}  {tree}"
            )
    else:
        print(f"No parse: {trees.why}")
    return 0 if trees else 1


def depth(args: Namespace) -> None:
    if (
        args.tags not in (None, "source")
        or args.exclude not in (None, "none")
        or args.division not in (None, "sentences")
    ):
        raise InputError(
            "depth counts every tree as it stands; leave out --tags, --exclude and --division"
        )
    if args.out is not None:
        check_out(args.out, args.paths)
    result = rl.depth(
        [located(path) for path in args.paths],
        args.site,
        **_given(args, "speakers", "ages", "on_error", "seed"),
    )
    if args.json:
        print_json(result.to_dict())
    else:
        for one in result.parts or [result]:
            print_depth(one)
        if result.parts:
            print_frame(result.summary().drop(columns="verdict"))
    if args.out is not None:
        from recursionlib.report.depth_page import write_depth

        print("Wrote", *write_depth(result, args.out, args.paths), file=sys.stderr)


def search(args: Namespace) -> int:
    check_folder(Path(args.out).parent)
    check_targets([args.out], [args.corpus, *args.also, args.start, args.tags])
    options = _given(args, "start", "finite_state", "effort", "seed", "climbs", "max_length")
    found = rl.search(_load(args), prior=rl.Prior(**_given(args, *_PRIOR)), **options)
    notes = [
        f"Found by search. {found!r}",
        "",
        *(f"{row.symbol}: {row.yields}" for row in found.symbols.itertuples()),
    ]
    write_text(
        args.out,
        "".join(f"# {escaped(' '.join(note.split()))}\n" for note in notes)
        + found.grammar.to_text(),
    )
    if args.json:
        tables = {
            name: getattr(found, name).to_dict("records") for name in ("climbs", "moves", "symbols")
        }
        scores = {
            name: getattr(found, name)
            for name in ("log_prior", "log_likelihood", "log_posterior", "interrupted")
        }
        print_json(
            {**scores, "types": found.corpus.types, "ledger": dict(found.corpus.ledger), **tables}
        )
    else:
        print(repr(found), end="\n\n")
        for row in found.symbols.itertuples():
            print(f"{row.symbol} -> {row.rules}\n    as in: {row.yields}")
        if len(found.moves):
            print("\nThe moves that gained most, with symbols as they were named at the time:")
        for row in found.moves.head(8).itertuples():
            print(f"{row.gain:9.1f}  {row.move}")
        print(f"\nWrote {args.out}")
    return 130 if found.interrupted else 0


def report(args: Namespace) -> None:
    from recursionlib.report import build_report

    options = _given(args, "common", *READING, *_FITTING)
    build_report(
        _paths(args), args.grammars, args.out, prior=rl.Prior(**_given(args, *_PRIOR)), **options
    )
    print(Path(args.out, "report.html"))


def paper(args: Namespace) -> None:
    from recursionlib.report import build_paper
    from recursionlib.report.build import PARAMETERS

    options = _given(args, "only", *PARAMETERS, *READING)
    if args.also:
        if args.corpus is None:
            raise InputError("--also needs --corpus")
        options["corpus"] = _paths(args)
    build_paper(args.out, **options)
    print(Path(args.out, "report.html"))


def _given(args: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}


def _paths(args: Namespace) -> list[Path]:
    """As `Path` objects, since a list of strings could be sentences."""
    return [located(name) for name in (args.corpus, *args.also)]


def _load(args: Namespace) -> "rl.Corpus":
    return rl.load_corpus(args.corpus, *args.also, **_given(args, *READING))
