"""The whole build: run the notebooks whose inputs changed, bind the report, and then publish."""

import os
import sys
import textwrap
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from typing import Any

import recursionlib as rl
from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled
from recursionlib.outputs import (
    READING,
    check_out,
    check_targets,
    escaped,
    legible,
    located,
    paths_in,
    publish,
)
from recursionlib.paper.grammars import rules_back_to_np
from recursionlib.parser.limits import limits
from recursionlib.report import cache
from recursionlib.report.fingerprints import files_in, fingerprint
from recursionlib.report.leftovers import REPORT, leftovers, stamp_of, stamped, stamps_after
from recursionlib.report.notebooks import INPUTS, Notebook, Results, absolute
from recursionlib.report.stopping import Kernels, scratch_folder

PARAMETERS = ("corpus", "base", "depth", "p", "grid", "restarts", "seed", "effort")
GROUPS = {"replication": ("corpus", "grammars", "recursion", "subjects-and-objects")}
_AT_ONCE = 2  # notebooks


def build_paper(out: StrPath, *, only: str | None = None, **parameters: Any) -> list[Path]:
    """Write the paper's tables, figures and report into the folder `out`; return what changed.

    `only` is "replication", for Table 1, Figure 1 and Figure 2, or names notebooks, as in
    "english,piraha". The parameters are the notebooks': corpus, base, depth, p, grid, restarts,
    seed and effort. One that is left out, or is None, keeps its default. The options of
    `load_corpus` apply too. After a failure `out` is as it was.
    """
    known = PARAMETERS + READING
    unknown = set(parameters) - set(known)
    if unknown:
        raise InputError(f"there is no parameter {min(unknown)}; there are {', '.join(known)}")
    notebooks = _chosen(only)
    given = {name: value for name, value in parameters.items() if value is not None}
    reading = {name: value for name, value in given.items() if name in READING}
    settings = {name: value for name, value in given.items() if name not in READING}
    corpus = settings.get("corpus", "adam")
    inputs = [*paths_in(corpus), settings.get("base"), reading.get("tags")]
    check_out(out, inputs)
    if not _is_ready_table(corpus) or reading:  # read it once, and not in every notebook
        settings["corpus"] = legible(rl.load_corpus(corpus, **reading))
    defaults = Notebook(_chosen("summary")[0]).defaults
    in_force = defaults | settings
    declared = {name for path in notebooks for name in Notebook(path).defaults}
    if "base" in declared:
        _check_recursive(in_force["base"])

    notice = ""
    if only is not None:
        notice = "> This page has only some parts of the report, and may refer to the others."
        if "effort" in declared and in_force["effort"] < 1:
            notice += " It is a **draft**, with less than the usual sampling."
    if len(notebooks) > 1:
        _compile_parser()
    return build(notebooks, out, settings, inputs, defaults=defaults, notice=notice)


def _compile_parser() -> None:
    """Fit a toy, so that two notebooks that start together do not each compile the parser."""
    toy = rl.Grammar.from_text("S -> a | a S")
    for restarts in (0, 7):  # one run is compiled apart from several
        rl.fit(toy, ["a a"], restarts=restarts)


def _check_recursive(base: StrPath) -> None:
    """Refuse a base grammar from which no recursive and depth-limited rivals can be derived."""
    with warnings.catch_warnings(action="ignore"):  # the notebooks will give them
        grammar = rl.load_grammar(base)
    if not rules_back_to_np(grammar):
        cause = (
            "no rule for NP leads to another NP, so there is no recursion for the report to weigh; "
            "add a rule such as NP -> NP PP, or score this grammar with `recursionlib report`"
        )
        raise InputError(cause, located(base))


def _is_ready_table(corpus: object) -> bool:
    """Whether the corpus is a saved table, under a name that can be passed to a notebook."""
    if not isinstance(corpus, str | os.PathLike):
        return False
    return located(corpus).suffix == ".tsv" and escaped(str(corpus)) == str(corpus)


def _chosen(only: str | None) -> list[Path]:
    """The numbered notebooks that `only` names, with or without their numbers, in their order."""
    paths = sorted(bundled("notebooks").glob("[0-9]*.ipynb"))
    if only is None:
        return paths
    wanted: set[str] = set()
    for word in map(str.strip, only.split(",")):
        wanted.update(GROUPS.get(word, [word]))
    short_names = [_short_name(path) for path in paths]
    unknown = wanted - set(short_names) - {path.stem for path in paths}
    if unknown:
        choices = ", ".join([*GROUPS, *short_names])
        raise InputError(f"no part is named {min(unknown)!r}; there are {choices}")
    return [path for path in paths if _short_name(path) in wanted or path.stem in wanted]


def _short_name(notebook: Path) -> str:
    """A notebook's name without its number: piraha for 11-piraha.ipynb."""
    return notebook.stem.split("-", maxsplit=1)[-1]


def build(
    notebooks: Sequence[Path],
    out: StrPath,
    parameters: Mapping[str, Any],
    inputs: Sequence[object] = (),
    keep: bool = True,
    defaults: Mapping[str, Any] | None = None,
    notice: str = "",
) -> list[Path]:
    """Publish the files that the notebooks write, and a report with a part for each notebook.

    No file that the parameters or `inputs` name is overwritten. Only if `keep` is the cache used.
    Given the parameters' `defaults`, it warns of files in `out` that had other settings. The
    `notice` is Markdown, and stands under the report's title.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    try:
        with scratch_folder() as scratch:
            kept = scratch
            if keep:
                kept = cache.location() or scratch
            for name in INPUTS:
                if name in given:
                    given[name] = _as_file(given[name], kept)
            results = _make([Notebook(path) for path in notebooks], given, kept)
            files = _files(results, kept, notice)
            if defaults:
                stamp = stamp_of({**defaults, **given})
                stamps = stamps_after(files, stamp, Path(out))
                files[REPORT] = stamped(files[REPORT], stamps, scratch)
            withdrawn = _withdrawn(results, out)
            targets = [Path(out, name) for name in files]
            check_targets(targets + withdrawn, [*inputs, *map(given.get, INPUTS)])
            changed = publish(files, Path(out))
            for path in withdrawn:
                path.unlink()
    except OSError as error:
        raise InputError(f"the build stopped ({error.strerror})", error.filename) from error
    if withdrawn:
        _tell(f"Deleted in {out}, as stale:\n{_listing(Path(path.name) for path in withdrawn)}")
    if changed:
        _tell(f"Wrote in {out}:\n{_listing(path.relative_to(out) for path in changed)}")
    else:
        _tell(f"{out} is up to date.")
    if defaults:
        _warn_of(leftovers(stamp, Path(out)), out)
    return changed


def _warn_of(older: Sequence[Path], out: StrPath) -> None:
    if older:
        _tell(
            f"warning: these older files in {out} may be of other settings, another grammar or "
            f"another corpus; build them again, or delete them:\n{_listing(older)}"
        )


def _as_file(source: "StrPath | rl.Corpus", kept: Path) -> str:
    """The name or path by which a notebook can load `source`. A `Corpus` is saved in the cache."""
    if isinstance(source, str | os.PathLike):
        return absolute(source)
    name = f"{source.name.replace(os.sep, ' ')}.tsv"
    contents = (name, source.occurrences, source.ledger, source.credit, source.licence)
    entry = kept / f"corpus-{fingerprint(contents)}"
    cache.once(entry, lambda draft: source.save(draft / name))
    return str(entry / name)


def _make(
    notebooks: Sequence[Notebook], parameters: Mapping[str, Any], kept: Path
) -> list[Results]:
    """Bring each notebook's results up to date, and print their warnings."""
    by_path = _run(_in_order(notebooks), parameters, kept)
    results = [by_path[notebook.path] for notebook in notebooks]

    lines = list(_disagreements(notebooks, parameters))
    for result in results:
        lines += result.warnings()
    for line in dict.fromkeys(lines):
        _tell(line)
    return results


def _files(results: Sequence[Results], kept: Path, notice: str) -> dict[Path, Path]:
    """Each output's name, and the file in the cache that holds it."""
    seals = [cache.seal(result.entry) for result in results]
    entry = kept / f"report-{fingerprint([seals, notice])}"
    report = cache.once(entry, partial(_bind, results, notice))
    folders = [result.out for result in results] + [report]
    return {file.relative_to(folder): file for folder in folders for file in files_in(folder)}


def _withdrawn(results: Sequence[Results], out: StrPath) -> list[Path]:
    """The files that an earlier build left in `out`, and that a notebook has now withdrawn."""
    paths = [Path(out, name) for result in results for name in result.part().withdrawn]
    return [path for path in paths if path.is_file()]


def _bind(results: Sequence[Results], notice: str, folder: Path) -> None:
    from recursionlib.report.render import whole  # slow to import, and often not needed

    page = whole([result.part() for result in results], notice)
    (folder / REPORT).write_text(page, encoding="utf-8", newline="\n")


def _in_order(notebooks: Sequence[Notebook]) -> list[Notebook]:
    """These and all that they read. Those that read no other come first, as a reader only waits."""
    if not notebooks:
        return []
    independent = [notebook for notebook in notebooks if not notebook.reads]
    needed = [other for notebook in notebooks for other in notebook.reads]
    ordered = [*independent, *_in_order(needed), *notebooks]
    each_once = {notebook.path: notebook for notebook in ordered}
    return list(each_once.values())


def _run(
    notebooks: Sequence[Notebook], parameters: Mapping[str, Any], kept: Path
) -> dict[Path, Results]:
    """Each notebook's results, by its path. A failure stops the notebook that runs beside it."""
    kernels = Kernels()
    began = time.monotonic()

    def announce(number: int, name: str) -> None:
        minutes, seconds = divmod(round(time.monotonic() - began), 60)
        _tell(f"[{minutes}:{seconds:02}] Running {name} ({number} of {len(notebooks)})")

    with ThreadPoolExecutor(min(limits.cores, _AT_ONCE)) as pool:
        try:
            jobs = {}
            for number, notebook in enumerate(notebooks, 1):
                at_start = partial(announce, number, notebook.path.name)
                job = pool.submit(notebook.run, parameters, kept, kernels, at_start)
                jobs[job] = notebook.path
            return {jobs[job]: job.result() for job in as_completed(jobs)}
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            kernels.stop()
            raise


def _disagreements(notebooks: Sequence[Notebook], parameters: Mapping[str, Any]) -> Iterator[str]:
    """A warning for each parameter that is not given, and whose default differs among notebooks."""
    for name in PARAMETERS:
        holders = {}  # a notebook for each default
        for notebook in notebooks:
            if name in notebook.defaults:
                holders[repr(notebook.defaults[name])] = notebook.path.name
        if len(holders) > 1 and name not in parameters:
            values = ", but ".join(f"{value} in {holder}" for value, holder in holders.items())
            yield f"warning: {name} is {values}, so the report mixes them; --{name} sets it for all"


def _listing(files: Iterable[Path]) -> str:
    """The names as an indented paragraph, in which a folder stands for all its files."""
    names = set()
    for file in files:
        if len(file.parts) > 1:
            names.add(f"{file.parts[0]}/")
        else:
            names.add(file.name)
    lines = textwrap.fill(" ".join(sorted(names)), width=98, break_on_hyphens=False)
    return textwrap.indent(lines, "  ")


def _tell(message: str) -> None:
    # One write with its line end, so that two threads' messages do not run together.
    print(f"{message}\n", end="", file=sys.stderr, flush=True)
