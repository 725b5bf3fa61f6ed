"""The whole build: run the notebooks whose inputs changed, bind the report, and only then publish."""

import os
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from textwrap import fill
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
from recursionlib.parser.limits import limits
from recursionlib.report import cache
from recursionlib.report.fingerprints import files_in, fingerprint
from recursionlib.report.notebooks import INPUTS, Notebook, absolute, warnings_of
from recursionlib.report.stopping import Kernels, scratch_folder

PARAMETERS = ("corpus", "base", "depth", "p", "grid", "restarts", "seed", "effort")
GROUPS = {"replication": ("corpus", "grammars", "recursion", "subjects-and-objects")}


def build_paper(out: StrPath, *, only: str | None = None, **parameters: Any) -> list[Path]:
    """Write the paper's tables, figures and report into the folder `out`; return the files that changed.

    `only` is "replication", for Table 1, Figure 1 and Figure 2, or names notebooks, as in "english,piraha".
    The parameters are the notebooks': corpus, base, depth, p, grid, restarts, seed and effort. One that is left out,
    or is None, keeps its default. The options of `load_corpus` apply too. After a failure `out` is as it was.
    """
    if unknown := sorted(set(parameters) - {*PARAMETERS, *READING}):
        raise InputError(
            f"there is no parameter {unknown[0]}; there are {', '.join(PARAMETERS + READING)}"
        )
    notebooks = _chosen(only)
    reading = {name: value for name in READING if (value := parameters.pop(name, None)) is not None}
    corpus = "adam" if parameters.get("corpus") is None else parameters["corpus"]
    inputs = [*paths_in(corpus), parameters.get("base"), reading.get("tags")]
    check_out(out, inputs)
    is_table = isinstance(corpus, str | os.PathLike) and located(corpus).suffix == ".tsv"
    if reading or not is_table or escaped(str(corpus)) != str(corpus):
        parameters["corpus"] = legible(
            rl.load_corpus(corpus, **reading)
        )  # once, and not in every notebook
    return build(notebooks, out, parameters, inputs)


def _chosen(only: str | None) -> list[Path]:
    paths = sorted(bundled("notebooks").glob("[0-9]*.ipynb"))
    names = {path: path.stem.partition("-")[2] or path.stem for path in paths}
    if only is None:
        return paths
    wanted = {name for word in only.split(",") for name in GROUPS.get(word.strip(), [word.strip()])}
    if unknown := wanted - {*names.values(), *(path.stem for path in paths)}:
        raise InputError(
            f"no part is named {min(unknown)!r}; there are {', '.join([*GROUPS, *names.values()])}"
        )
    return [path for path in paths if wanted & {names[path], path.stem}]


def build(
    notebooks: Sequence[Path],
    out: StrPath,
    parameters: Mapping[str, Any],
    inputs: Sequence[object] = (),
    keep: bool = True,
) -> list[Path]:
    """Publish the files that the notebooks write, and a report with a part for each notebook.

    No file that the parameters or `inputs` name is overwritten. Unless `keep`, the cache is not used.
    """
    try:
        with scratch_folder() as scratch:
            kept = (cache.location() if keep else None) or scratch
            given = {
                k: _as_file(v, kept) if k in INPUTS else v
                for k, v in parameters.items()
                if v is not None
            }
            files = _make([Notebook(path) for path in notebooks], given, kept)
            check_targets([Path(out, name) for name in files], [*inputs, *map(given.get, INPUTS)])
            changed = publish(files, Path(out))
    except OSError as error:
        raise InputError(f"the build stopped ({error.strerror})", error.filename) from error
    _tell(
        f"Wrote in {out}:\n{_listing(path.relative_to(out) for path in changed)}"
        if changed
        else f"{out} is up to date."
    )
    return changed


def _as_file(source: "StrPath | rl.Corpus", kept: Path) -> str:
    if isinstance(source, str | os.PathLike):
        return absolute(source)
    name = f"{source.name.replace(os.sep, ' ')}.tsv"
    contents = name, source.occurrences, source.ledger, source.credit, source.licence
    return str(
        cache.once(
            kept / f"corpus-{fingerprint(contents)}", lambda draft: source.save(draft / name)
        )
        / name
    )


def _make(
    notebooks: Sequence[Notebook], parameters: Mapping[str, Any], kept: Path
) -> dict[Path, Path]:
    """Each output's name, and the file in the cache that holds it."""

    def bind(draft: Path) -> None:
        from recursionlib.report.render import whole

        parts = [(entry / "part.html").read_text(encoding="utf-8") for entry in entries]
        (draft / "report.html").write_text(whole(parts), encoding="utf-8", newline="\n")

    every = _run(_in_order(notebooks), parameters, kept)
    entries = [every[notebook.path] for notebook in notebooks]
    doubts = [
        *_disagreements(notebooks, parameters),
        *(line for entry in entries for line in warnings_of(entry)),
    ]
    for line in dict.fromkeys(doubts):
        _tell(line)
    report = cache.once(
        kept / f"report-{fingerprint([cache.seal(entry) for entry in entries])}", bind
    )
    folders = [*(entry / "out" for entry in entries), report]
    return {file.relative_to(folder): file for folder in folders for file in files_in(folder)}


def _in_order(notebooks: Sequence[Notebook]) -> list[Notebook]:
    """These and all that they read: first those that read no other, since a reader would only wait."""
    read = [other for notebook in notebooks for other in notebook.reads]
    ordered = [notebook for notebook in notebooks if not notebook.reads] + (
        _in_order(read) if read else []
    )
    return list({notebook.path: notebook for notebook in [*ordered, *notebooks]}.values())


def _run(
    notebooks: Sequence[Notebook], parameters: Mapping[str, Any], kept: Path
) -> dict[Path, Path]:
    """Each notebook's entry in the cache. Two run at a time."""
    kernels, began = Kernels(), time.monotonic()

    def run(place: int, notebook: Notebook) -> Path:
        def tell() -> None:
            minutes, seconds = divmod(round(time.monotonic() - began), 60)
            _tell(
                f"[{minutes}:{seconds:02}] Running {notebook.path.name} ({place} of {len(notebooks)})"
            )

        return notebook.run(parameters, kept, kernels, tell)

    with ThreadPoolExecutor(min(limits.cores, 2)) as pool:
        try:
            jobs = {
                pool.submit(run, place, notebook): notebook.path
                for place, notebook in enumerate(notebooks, 1)
            }
            return {jobs[job]: job.result() for job in as_completed(jobs)}
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            kernels.stop()
            raise


def _disagreements(notebooks: Sequence[Notebook], parameters: Mapping[str, Any]) -> Iterable[str]:
    for name in PARAMETERS:
        holders = {repr(n.defaults[name]): n.path.name for n in notebooks if name in n.defaults}
        if len(holders) > 1 and name not in parameters:
            values = ", but ".join(f"{value} in {notebook}" for value, notebook in holders.items())
            yield f"warning: {name} is {values}, so the report mixes them; --{name} sets it for all"


def _listing(names: Iterable[Path]) -> str:
    shown = dict.fromkeys(f"{name.parts[0]}/" if name.parent.name else name.name for name in names)
    return fill(
        " ".join(sorted(shown)),
        100,
        initial_indent="  ",
        subsequent_indent="  ",
        break_on_hyphens=False,
    )


def _tell(message: str) -> None:
    print(f"{message}\n", end="", file=sys.stderr, flush=True)
