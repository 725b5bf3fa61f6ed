"""The whole build: run the notebooks whose inputs changed, bind the report, and only then publish."""

import os
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from recursionlib.errors import InputError
from recursionlib.files import StrPath, bundled
from recursionlib.report import cache

PARAMETERS = ("corpus", "base", "depth", "p", "grid", "restarts", "seed")


def build_paper(out: StrPath, **parameters: Any) -> list[Path]:
    """Write the paper's tables, figures and report into the folder `out`; return the files that changed.

    The parameters are the notebooks': corpus, base, depth, p, grid, restarts and seed. One that is left out,
    or is None, keeps its default. After a failure `out` is as it was.
    """
    if unknown := sorted(set(parameters) - set(PARAMETERS)):
        raise InputError(f"there is no parameter {unknown[0]}; there are {', '.join(PARAMETERS)}")
    return build(sorted(bundled("notebooks").glob("[0-9]*.ipynb")), out, parameters)


def build(notebooks: Sequence[Path], out: StrPath, parameters: Mapping[str, Any]) -> list[Path]:
    """Publish the files that the notebooks write, and a report with a part for each notebook."""
    given = {k: _locate(v) if k in cache.INPUTS else v for k, v in parameters.items() if v is not None}
    try:
        if Path(out).is_file():
            raise InputError("is a file; name a folder for the outputs", out)
        with tempfile.TemporaryDirectory() as scratch:
            files = _make(notebooks, given, cache.location() or Path(scratch))
            inputs = {Path(given[name]).resolve() for name in cache.INPUTS if name in given}
            if clash := inputs & {Path(out, name).resolve() for name in files}:
                raise InputError("this input would be overwritten; copy it, or name another folder", min(clash))
            changed = _publish(files, Path(out))
    except OSError as error:
        raise InputError(f"the build stopped ({error.strerror})", error.filename) from error
    _tell(f"Wrote {len(changed)} of {len(files)} files in {out}." if changed else f"{out} is up to date.")
    return changed


def _locate(source: StrPath) -> str:
    """A bundled name as it is; a path made absolute, as the notebooks run in another folder."""
    from recursionlib.loading import BUNDLED

    names = {*BUNDLED, *(table.stem for table in bundled("data").glob("corpora/*.tsv"))}
    return str(source) if source in names else str(Path(source).expanduser().absolute())


def _make(notebooks: Sequence[Path], parameters: Mapping[str, Any], kept: Path) -> dict[Path, Path]:
    """Each output's name, and the file in the cache that holds it."""

    def run(notebook: Path, draft: Path) -> None:
        from recursionlib.report.execute import execute
        from recursionlib.report.render import part

        _tell(f"Running {notebook.name}")
        (draft / "out").mkdir()
        done = execute(notebook, parameters, draft / "out", kept)
        cache.confirm(inputs, cache.key(parameters, presentation=True))
        (draft / "part.html").write_text(part(done, notebook.name), encoding="utf-8")

    def bind(draft: Path) -> None:
        from recursionlib.report.render import whole

        parts = [(entry / "part.html").read_text(encoding="utf-8") for entry in entries]
        (draft / "report.html").write_text(whole(parts), encoding="utf-8", newline="\n")

    inputs = cache.key(parameters, presentation=True)
    entries = [cache.once(kept / f"{n.stem}-{cache.fingerprint(inputs, [n])}", partial(run, n)) for n in notebooks]
    report = cache.once(kept / f"report-{cache.fingerprint(inputs, notebooks)}", bind)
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
    print(message, file=sys.stderr, flush=True)
