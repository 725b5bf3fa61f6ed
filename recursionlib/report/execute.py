"""Running one notebook with papermill, in this very Python."""

import json
import logging
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager

from recursionlib.errors import InputError
from recursionlib.files import bundled
from recursionlib.parser.limits import limits
from recursionlib.report import cache
from recursionlib.report.fingerprints import PACKAGE
from recursionlib.report.stopping import Kernels

# papermill logs advice about its own options; a failure reaches the user as an exception.
logging.getLogger("papermill").addHandler(logging.NullHandler())
logging.getLogger("traitlets").addHandler(logging.NullHandler())

# Run before and after a notebook, to learn which files it read.
_WATCH = "import recursionlib.report.watching as _watching; _uses = _watching.begin()"
_TELL = (
    "import json, pathlib; print(json.dumps(_watching.end(_uses, *map(pathlib.Path, {scratch!r}))))"
)


class _OwnKernel(AsyncKernelManager):
    """Starts the running interpreter, whatever kernels the user has or lacks."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [
            sys.executable,
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
            "--log-level=50",
        ]
        command.append(f"--IPKernelApp.code_to_run={_WATCH}")
        return KernelSpec(
            argv=command, language="python"
        )  # level 50: no chatter at start-up and shutdown


def execute(
    notebook: Path, parameters: Mapping[str, Any], results: Path, kept: Path, kernels: Kernels
) -> Any:
    """Run `notebook` with its `out` set to `results`, and return it with its outputs.

    It gets those of the parameters that it declares. `kept` is the cache that it shares with the others.
    """
    source = nbformat.read(notebook, as_version=4)
    declared = papermill.inspect_notebook(source)
    values = {
        name: value
        for name, value in {**parameters, "out": str(results)}.items()
        if name in declared
    }
    with tempfile.TemporaryDirectory() as home:
        # An empty profile, so that the user's start-up scripts cannot change a result.
        environment = {
            **os.environ,
            "IPYTHONDIR": home,
            "MPLBACKEND": "inline",
            cache.VARIABLE: str(kept),
        }
        environment["OPENBLAS_NUM_THREADS"] = (
            "1"  # its idle threads spin, and would slow the notebook beside this
        )
        environment["RECURSIONLIB_PROGRESS"] = (
            "0"  # nobody would see a bar until the notebook had ended
        )
        environment |= {
            f"RECURSIONLIB_{name.upper()}": str(value) for name, value in asdict(limits).items()
        }
        if cache.CHECKOUT:  # this clone, even if another is the installed one
            paths = [str(PACKAGE.parent), os.environ.get("PYTHONPATH", "")]
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))

        scratch = [str(Path(home).resolve()), str(kept), str(bundled("notebooks"))]
        source.cells.append(nbformat.v4.new_code_cell(_TELL.format(scratch=scratch)))

        class Kernel(_OwnKernel):
            async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
                await super().start_kernel(**options, env=environment, cwd=home)
                kernels.add(self.provisioner.process)  # type: ignore[union-attr]

        try:
            done = papermill.execute_notebook(
                source, None, values, progress_bar=False, kernel_manager_class=Kernel
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in {"InputError", "LimitError"}:
                raise InputError(error.evalue) from None
            if error.ename == "MemoryError":
                raise MemoryError from None
            raise InputError(
                f"failed in cell {error.exec_count} ({error.ename}: {error.evalue})", notebook
            ) from error
        except RuntimeError as error:  # the kernel did not start, or was killed
            raise InputError(f"could not be run ({error})", notebook) from error
    done.metadata["uses"] = json.loads(
        "".join(o.text for o in done.cells.pop().outputs if o.get("name") == "stdout")
    )
    return done


def warnings_in(notebook: Any) -> list[str]:
    """The lines that an executed notebook wrote to standard error."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.text for output in outputs if output.get("name") == "stderr")
    return re.sub(r"(?m)^.*: InputWarning: (.*)\n(?:  .*\n)?", r"warning: \1\n", text).splitlines()
