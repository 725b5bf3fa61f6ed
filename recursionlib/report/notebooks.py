"""A notebook as a step of the build: what it depends on, and its results, from the cache or from a run."""

import ast
import json
import os
import re
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, bundled, bundled_corpora, read_text
from recursionlib.grammar.lookup import BUNDLED
from recursionlib.report import cache
from recursionlib.report.fingerprints import files_in, fingerprint, of_library
from recursionlib.report.stopping import Kernels, scratch_folder

if TYPE_CHECKING:
    import pandas as pd

INPUTS = ("corpus", "base")  # the parameters that may name a file or a folder
_IMPORTING = Lock()


class Notebook:
    def __init__(self, path: Path) -> None:
        self.path = path
        # Plain JSON, since importing nbformat would cost each notebook two seconds.
        self._cells = json.loads(read_text(path))["cells"]
        self._code = "\n".join(
            "".join(cell["source"]) for cell in self._cells if cell["cell_type"] == "code"
        )
        self.defaults = _assignments("\n".join(self.tagged("parameters", "code")))
        self.defaults.pop("out", None)

    def tagged(self, tag: str, kind: str) -> list[str]:
        """The text of each "code" or "markdown" cell that has this tag."""
        cells = (cell for cell in self._cells if cell["cell_type"] == kind)
        return [
            "".join(cell["source"]) for cell in cells if tag in cell["metadata"].get("tags", [])
        ]

    @property
    def reads(self) -> list["Notebook"]:
        """The notebooks whose results this one reads."""
        calls = re.findall(r"""results_of\(\s*(["'])(.+?)\1""", self._code)
        return [Notebook(_find(name)) for name in dict.fromkeys(name for _, name in calls)]

    def key(self, parameters: Mapping[str, Any]) -> str:
        """A hash of the notebook, those that it reads, and the parameters that it declares, with their files."""
        values = {name: parameters.get(name, default) for name, default in self.defaults.items()}
        paths = [
            Path(values[name])
            for name in INPUTS
            if values.get(name) and os.path.exists(values[name])
        ]  # noqa: PTH110
        files = [file for path in paths if path.is_absolute() for file in files_in(path)]
        return fingerprint(
            [values, [other.key(values) for other in self.reads]], [self.path, *files]
        )

    def run(
        self,
        parameters: Mapping[str, Any],
        kept: Path,
        kernels: Kernels,
        tell: Callable[[], object],
    ) -> Path:
        """Its entry in the cache `kept`: the folder `out`, its `part.html` of the report, and its `warnings.txt`."""

        def key() -> str:
            return fingerprint([of_library(presentation=True), self.key(parameters)])

        def fill(draft: Path) -> dict[str, str]:
            tell()
            with (
                _IMPORTING
            ):  # two threads would otherwise race through nbconvert's circular imports
                from recursionlib.report.execute import execute, warnings_in
                from recursionlib.report.render import part

            (draft / "out").mkdir()
            done = execute(self.path, parameters, draft / "out", kept, kernels)
            if key() != before:
                raise InputError(cache.EDITED)
            (draft / "warnings.txt").write_text("\n".join(warnings_in(done)), encoding="utf-8")
            (draft / "part.html").write_text(part(done, self.path.name), encoding="utf-8")
            return dict(done.metadata["uses"])

        before = key()
        return cache.once(kept / f"{self.path.stem}-{before}", fill)


def results_of(notebook: str, **parameters: Any) -> "dict[str, pd.DataFrame]":
    """The tables that another notebook saves, by name. It is run with these parameters, unless the cache has that."""
    import pandas as pd

    given = {
        name: absolute(value) if name in INPUTS else value for name, value in parameters.items()
    }
    with scratch_folder() as scratch:
        entry = Notebook(_find(notebook)).run(
            given, cache.location() or scratch, Kernels(), lambda: None
        )
        for line in warnings_of(entry):
            warnings.warn(line.removeprefix("warning: "), InputWarning, stacklevel=2)
        tables = [path for path in (entry / "out").glob("*.csv") if path.stat().st_size > 1]
        return {
            path.stem: pd.read_csv(path, keep_default_na=False, na_values=[""]) for path in tables
        }


def warnings_of(entry: Path) -> list[str]:
    return (entry / "warnings.txt").read_text(encoding="utf-8").splitlines()


def absolute(source: StrPath) -> str:
    """A bundled name as it is, and a path made absolute, since notebooks run in another folder."""
    return (
        str(source)
        if source in {*BUNDLED, *bundled_corpora()}
        else str(Path(source).expanduser().absolute())
    )


def _find(name: str) -> Path:
    path = bundled("notebooks") / f"{name.removesuffix('.ipynb')}.ipynb"
    if not path.is_file():
        raise InputError(
            "there is no such notebook to read results from; check the name given to results_of",
            path,
        )
    return path


def _assignments(code: str) -> dict[str, Any]:
    """The value that each line `name = value` gives, or its text if that is not a plain value."""
    values = {}
    for name, text in re.findall(r"(?m)^(\w+)(?::[^=\n]+)? *= *(.+)", code):
        try:
            values[name] = ast.literal_eval(text)
        except (ValueError, SyntaxError):
            values[name] = text
    return values
