"""The whole build: run the notebooks whose inputs changed, bind the report, and only then publish."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

import recursionlib as rl
from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled, bundled_corpora
from recursionlib.outputs import READING, check_targets, escaped, legible
from recursionlib.report import cache
from recursionlib.report.kernels import Kernels
from recursionlib.resources import limits

PARAMETERS = ("corpus", "base", "depth", "p", "grid", "restarts", "seed", "effort")
_IMPORTING = Lock()


def build_paper(out: StrPath, **parameters: Any) -> list[Path]:
    """Write the paper's tables, figures and report into the folder `out`; return the files that changed.

    The parameters are the notebooks': corpus, base, depth, p, grid, restarts, seed and effort. One that is left out,
    or is None, keeps its default. The options of `load_corpus` apply too. After a failure `out` is as it was.
    """
    if unknown := sorted(set(parameters) - {*PARAMETERS, *READING}):
        raise InputError(f"there is no parameter {unknown[0]}; there are {', '.join(PARAMETERS + READING)}")
    reading = {name: value for name in READING if (value := parameters.pop(name, None)) is not None}
    corpus = "adam" if parameters.get("corpus") is None else parameters["corpus"]
    inputs = [*paths_in(corpus), parameters.get("base"), reading.get("tags")]
    check_out(out, inputs)
    if reading or not isinstance(corpus, str | os.PathLike) or escaped(str(corpus)) != str(corpus):
        parameters["corpus"] = legible(rl.load_corpus(corpus, **reading))
    return build(sorted(bundled("notebooks").glob("[0-9]*.ipynb")), out, parameters, inputs)


def paths_in(corpus: object) -> list[object]:
    """Whatever in a corpus argument may name a file."""
    return list(corpus) if isinstance(corpus, list | tuple | set) else [corpus]


def check_out(out: StrPath, inputs: Sequence[object]) -> None:
    """Refuse a folder that will not do before the work, not after it."""
    if out == "":
        raise InputError("the output folder's name is empty")
    nearest = next(folder for folder in (Path(out), *Path(out).absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise InputError("is a file; name a folder for the outputs", nearest)
    if not os.access(nearest, os.W_OK):
        raise InputError("cannot be written (Permission denied)", nearest)
    check_targets([Path(out, "report.html")], inputs)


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
        with tempfile.TemporaryDirectory() as scratch:
            kept = (cache.location() if keep else None) or Path(scratch)
            given = {k: _locate(v, kept) if k in cache.INPUTS else v for k, v in parameters.items() if v is not None}
            files = _make(notebooks, given, kept)
            check_targets([Path(out, name) for name in files], [*inputs, *map(given.get, cache.INPUTS)])
            changed = _publish(files, Path(out))
    except OSError as error:
        raise InputError(f"the build stopped ({error.strerror})", error.filename) from error
    _tell(f"Wrote {len(changed)} of {len(files)} files in {out}." if changed else f"{out} is up to date.")
    return changed


def _locate(source: "StrPath | rl.Corpus", kept: Path) -> str:
    """A bundled name as it is; a path made absolute, as the notebooks run in another folder; a corpus saved."""
    from recursionlib.loading import BUNDLED

    if not isinstance(source, str | os.PathLike):
        name = f"{source.name.replace(os.sep, ' ')}.tsv"
        contents = name, source.occurrences, source.ledger, source.credit, source.licence
        entry = cache.once(kept / f"corpus-{cache.fingerprint(contents, [])}", lambda draft: source.save(draft / name))
        return str(entry / name)
    names = {*BUNDLED, *bundled_corpora()}
    return str(source) if source in names else str(Path(source).expanduser().absolute())


def _make(notebooks: Sequence[Path], parameters: Mapping[str, Any], kept: Path) -> dict[Path, Path]:
    """Each output's name, and the file in the cache that holds it."""

    def run(notebook: Path, draft: Path) -> None:
        with _IMPORTING:  # the two threads would otherwise race through nbconvert's circular imports
            from recursionlib.report.execute import execute
            from recursionlib.report.render import part

        _tell(f"Running {notebook.name}")
        (draft / "out").mkdir()
        done = execute(notebook, parameters, draft / "out", kept, kernels)
        cache.confirm(inputs, cache.key(parameters, presentation=True))
        (draft / "part.html").write_text(part(done, notebook.name), encoding="utf-8")

    def bind(draft: Path) -> None:
        from recursionlib.report.render import whole

        parts = [(entry / "part.html").read_text(encoding="utf-8") for entry in entries]
        (draft / "report.html").write_text(whole(parts), encoding="utf-8", newline="\n")

    inputs = cache.key(parameters, presentation=True)
    entries, kernels = [kept / f"{n.stem}-{cache.fingerprint(inputs, [n])}" for n in notebooks], Kernels()
    # Two at a time. The first notebook is the summary, which only gathers what the others compute.
    jobs = [partial(cache.once, entry, partial(run, n)) for n, entry in zip(notebooks, entries, strict=True)]
    with ThreadPoolExecutor(min(limits.cores, 2)) as pool:
        try:
            for done in as_completed([pool.submit(job) for job in jobs[1:] + jobs[:1]]):
                done.result()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            kernels.stop()
            raise
    report = cache.once(kept / f"bound.{cache.fingerprint(inputs, notebooks)}", bind)
    folders = [*(entry / "out" for entry in entries), report]
    return {file.relative_to(folder): file for folder in folders for file in cache.files_in(folder)}


def _publish(files: Mapping[Path, Path], out: Path) -> list[Path]:
    """Copy beside the targets first, so that a full disk stops the build before any file is replaced."""
    drafts: dict[Path, Path] = {}
    try:
        for name, file in files.items():
            target, content = out / name, file.read_bytes()
            if not target.exists() or target.read_bytes() != content:
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = target.with_name(f".{target.name}.{os.getpid()}.part")
                drafts[target].write_bytes(content)
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
    return list(drafts)


def _tell(message: str) -> None:
    print(f"{message}\n", end="", file=sys.stderr, flush=True)
