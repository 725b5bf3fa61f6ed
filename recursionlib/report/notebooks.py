"""A notebook as a step of the build: what it depends on, and its results, kept or from a run."""

import ast
import json
import pickle
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import StrPath, bundled, bundled_corpora, exists, read_text, resolve
from recursionlib.grammar.lookup import BUNDLED
from recursionlib.report import cache
from recursionlib.report.fingerprints import files_in, fingerprint, of_library
from recursionlib.report.stopping import Kernels, scratch_folder

if TYPE_CHECKING:
    import pandas as pd

    from recursionlib.report.blocks import Part

INPUTS = ("corpus", "base")  # the parameters that may name a file or a folder
_IMPORTING = Lock()


class Notebook:
    """A notebook's file, which is read without being run."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Plain JSON, since importing nbformat would cost each notebook two seconds.
        self._cells = json.loads(read_text(path))["cells"]
        self.defaults = _assignments("\n".join(self.sources("code", tag="parameters")))
        self.defaults.pop("out", None)

    def sources(self, kind: str, tag: str | None = None) -> list[str]:
        """The text of each "code" or "markdown" cell, or of those that have this tag."""
        cells = [cell for cell in self._cells if cell["cell_type"] == kind]
        if tag is not None:
            cells = [cell for cell in cells if tag in cell["metadata"].get("tags", [])]
        return ["".join(cell["source"]) for cell in cells]

    @property
    def reads(self) -> list["Notebook"]:
        """The notebooks whose results this one reads: those that it names to `results_of`."""
        cells = [code for code in self.sources("code") if "results_of" in code]
        names = [name for code in cells for name in _names_read(code)]
        return [Notebook(_find(name)) for name in dict.fromkeys(names)]

    def key(self, parameters: Mapping[str, Any]) -> str:
        """A hash of the notebook, of those that it reads, and of its parameters and their files."""
        values = {name: parameters.get(name, default) for name, default in self.defaults.items()}
        files = [self.path]
        for name in INPUTS:
            source = values.get(name)
            if source and exists(source) and Path(source).is_absolute():
                files += files_in(Path(source))
        others = [other.key(values) for other in self.reads]
        return fingerprint([values, others], files)

    def run(
        self,
        parameters: Mapping[str, Any],
        kept: Path,
        kernels: Kernels,
        announce: Callable[[], object] = lambda: None,
    ) -> "Results":
        """Its results from the cache `kept`. If they are not there, `announce` it and run it."""
        version = self._version(parameters)

        def fill(draft: Path) -> dict[str, str]:
            announce()
            with _IMPORTING:  # slow imports, through which two threads must not race
                from recursionlib.report.chapters import part
                from recursionlib.report.execute import execute, warnings_in

            results = Results(draft)
            results.out.mkdir()
            done = execute(self.path, parameters, results.out, kept, kernels)
            if self._version(parameters) != version:
                raise InputError(cache.EDITED)
            results.save(part(done, self.path.name), warnings_in(done))
            return dict(done.metadata["uses"])

        return Results(cache.once(kept / f"{self.path.stem}-{version}", fill))

    def _version(self, parameters: Mapping[str, Any]) -> str:
        return fingerprint([of_library(presentation=True), self.key(parameters)])


class Results:
    """A notebook's entry in the cache: its files, its part of the report, and its warnings."""

    def __init__(self, entry: Path) -> None:
        self.entry = entry
        self.out = entry / "out"
        self._part = entry / "part.pickle"
        self._warnings = entry / "warnings.txt"

    def save(self, part: "Part", warning_lines: list[str]) -> None:
        self._part.write_bytes(pickle.dumps(part))
        self._warnings.write_text("\n".join(warning_lines), encoding="utf-8")

    def part(self) -> "Part":
        part: Part = pickle.loads(self._part.read_bytes())
        return part

    def warnings(self) -> list[str]:
        return self._warnings.read_text(encoding="utf-8").splitlines()


def results_of(notebook: str, **parameters: Any) -> "dict[str, pd.DataFrame]":
    """The tables that another notebook saves, by name.

    It is run with these parameters, unless the cache has its results.
    """
    import pandas as pd

    for name in INPUTS:
        if name in parameters:
            parameters[name] = absolute(parameters[name])
    with scratch_folder() as scratch:
        kept = cache.location() or scratch
        results = Notebook(_find(notebook)).run(parameters, kept, Kernels())
        for line in results.warnings():
            warnings.warn(line.removeprefix("warning: "), InputWarning, stacklevel=2)
        tables = {}
        for path in results.out.glob("*.csv"):
            if path.stat().st_size > 1:  # a table with no columns is saved as one line end
                tables[path.stem] = pd.read_csv(path, keep_default_na=False, na_values=[""])
        return tables


def absolute(source: StrPath) -> str:
    """A bundled name as it is, and a path made absolute, since notebooks run in another folder."""
    if source in BUNDLED or source in bundled_corpora():
        return str(source)
    return str(resolve(source, names={}).absolute())


def _find(name: str) -> Path:
    path = bundled("notebooks") / f"{name.removesuffix('.ipynb')}.ipynb"
    if not path.is_file():
        cause = "there is no such notebook to read results from; check the name given to results_of"
        raise InputError(cause, path)
    return path


def _syntax_tree(code: str) -> ast.Module:
    """A cell's syntax tree. That of a broken cell is empty, and running it will name the fault."""
    try:
        return ast.parse(code)
    except SyntaxError:  # perhaps IPython's own syntax, such as %time
        from IPython.core.inputtransformer2 import TransformerManager

        code = TransformerManager().transform_cell(code)
    try:
        return ast.parse(code)
    except SyntaxError:
        return ast.parse("")


def _names_read(code: str) -> Iterator[str]:
    """The name of the notebook in each call of `results_of` that has it written out."""
    for node in ast.walk(_syntax_tree(code)):
        if not isinstance(node, ast.Call):
            continue
        function = ast.unparse(node.func).rpartition(".")[2]
        if function == "results_of":
            named = [keyword.value for keyword in node.keywords if keyword.arg == "notebook"]
            yield from _strings(node.args[:1] + named)
        elif function in ("run_line_magic", "run_cell_magic"):  # what IPython makes of %time
            for inner_code in _strings(node.args[1:]):
                yield from _names_read(inner_code)


def _strings(nodes: list[ast.expr]) -> Iterator[str]:
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _assignments(code: str) -> dict[str, Any]:
    """The value that each line `name = value` gives, or its text if that is not a plain value."""
    values = {}
    for statement in _syntax_tree(code).body:
        match statement:
            case ast.Assign([ast.Name(name)], value):
                values[name] = _value(value)
            case ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                values[name] = _value(value)
    return values


def _value(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        return ast.unparse(node)
