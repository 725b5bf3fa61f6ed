"""What each command does. Each imports what it needs, so that `--help` waits for nothing."""

from __future__ import annotations

import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

import recursionlib as rl
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.files import write_text
from recursionlib.tools.command.options import given, load, paths, print_json, prior
from recursionlib.tools.outputs import READING, check_out, check_targets, escaped, legible, located

_FITTING = ("restarts", "seed")
_NO_PARSE = 1  # the exit status


def compare(args: Namespace) -> None:
    options = given(args, "common", "interval", "evidence", "count", *_FITTING)
    table = rl.compare(args.grammars, load(args), prior=prior(args), **options)
    if args.latex:
        print(rl.to_latex(table), end="")
    elif args.json:
        print_json(table.assign(count=table.attrs["count"]).to_dict("records"))
    else:
        print(table)


def corpus(args: Namespace) -> None:
    if args.out is not None:
        check_targets([args.out], [*args.paths, args.tags])
    loaded = rl.load_corpus(*args.paths, **given(args, *READING))
    if args.out is not None:
        legible(loaded).save(args.out)
    if args.json:
        totals = {"utterances": loaded.utterances, "tokens": loaded.tokens, "types": loaded.types}
        print_json({**totals, "ledger": dict(loaded.ledger)})
    else:
        print(loaded)


def grammar(args: Namespace) -> None:
    from recursionlib.tools.induction.extraction import extract

    check_targets([args.out], [*args.paths, args.tags])
    found = extract(list(map(located, args.paths)), **given(args, "coverage", *READING))
    origin = "Read off trees by a model-written scheme. The weights are relative frequencies."
    summary = " ".join(escaped(found.summary).split())
    write_text(args.out, f"# {origin}\n# {summary}\n{found.grammar.to_text()}")
    print(found, f"Wrote {args.out}", sep="\n\n")


def parse(args: Namespace) -> int:
    grammar = rl.load_grammar(args.grammar)
    sentence = " ".join(" ".join(args.sentence).split())  # it may be one argument or several
    counting: dict[str, Any] = {}
    if args.corpus is not None:
        fitted = _fit(grammar, args)
        grammar = fitted.grammar
        counting["count"] = fitted.count
        if fitted.count == "two-stage":
            counting.update(discount=fitted.discount, concentration=fitted.concentration)
    elif args.also or given(args, *READING, *_FITTING, "count"):
        raise InputError("the options for reading and fitting need --corpus")
    trees = rl.parse(grammar, sentence, args.k)
    if args.json:
        parses = [{"tree": str(tree), "log_probability": tree.log_probability} for tree in trees]
        result = {"grammar": grammar.name, "sentence": sentence, "parses": parses}
        print_json({**result, "why": trees.why or None, **counting})
    else:
        print(trees)
    return 0 if trees else _NO_PARSE


def _fit(grammar: rl.Grammar, args: Namespace) -> rl.Fit:
    """Fit the grammar's weights to as much of the corpus as it parses."""
    whole = load(args)
    parsed = whole.parsed_by(grammar)
    if not parsed.types:
        raise InputError(
            f"{grammar.name} parses none of its sentences, so there is nothing to fit", args.corpus
        )
    lost = whole.types - parsed.types
    if lost:
        message = f"the fit leaves out {lost:,} of {whole.types:,} types, which do not parse"
        warnings.warn(message, InputWarning, stacklevel=1)
    return rl.fit(grammar, parsed, **given(args, *_FITTING, "count"))


def depth(args: Namespace) -> None:
    if args.out is not None:
        check_out(args.out, "depth.html", args.paths)
    options = given(args, "speakers", "ages", "on_error", "seed")
    if args.by:
        options["by"] = ",".join(args.by)
    result = rl.depth(args.paths, args.site, **options)
    if args.out is not None:
        from recursionlib.tools.reports.depth_page import write_depth

        write_depth(result, args.out, args.paths)  # first, in case the pipe closes
    if args.json:
        print_json(result.to_dict())
    else:
        print(result)


def report(args: Namespace) -> None:
    from recursionlib.tools.reports.custom import build_report

    options = given(args, "common", "command", *READING, *_FITTING)
    corpus = paths(args) if args.also else args.corpus
    build_report(corpus, args.grammars, args.out, prior=prior(args), **options)
    print(Path(args.out, "report.html"))


def paper(args: Namespace) -> None:
    from recursionlib.tools.reports.paper import DEFAULTS, build_paper

    options = given(args, "only", *DEFAULTS, *READING)
    if args.also:
        if args.corpus is None:
            raise InputError("--also needs --corpus")
        options["corpus"] = paths(args)
    build_paper(args.out, **options)
    print(Path(args.out, "report.html"))
