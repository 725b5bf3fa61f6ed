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
from recursionlib.report import cache, watching
from recursionlib.report.fingerprints import PACKAGE
from recursionlib.report.stopping import Kernels

# papermill logs advice about its own options; a failure reaches the user as an exception.
logging.getLogger("papermill").addHandler(logging.NullHandler())
logging.getLogger("traitlets").addHandler(logging.NullHandler())

# At Python's own threshold, a notebook spends a tenth of its time in looking for garbage.
_COLLECT_SELDOM = "import gc; gc.set_threshold(100_000)"

_PRINTED_WARNING = re.compile(
    r"""^.*:[ ]InputWarning:[ ](?P<message>.*)\n  # after the file and the line
        (?:[ ][ ].*\n)?                           # the line of code, indented
    """,
    re.VERBOSE | re.MULTILINE,
)


class OwnKernel(AsyncKernelManager):
    """Starts the running interpreter, whatever kernels the user has or lacks."""

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        command.append("--log-level=CRITICAL")  # no chatter at start-up and shutdown
        command.append(f"--ext={watching.__name__}")  # notes which files the notebook reads
        command.append(f"--IPKernelApp.exec_lines={_COLLECT_SELDOM}")
        return KernelSpec(argv=command, language="python")


def execute(
    notebook: Path, parameters: Mapping[str, Any], results: Path, kept: Path, kernels: Kernels
) -> Any:
    """Run `notebook` with its `out` set to `results`, and return it with its outputs.

    It gets those of the parameters that it declares. `kept` is the cache that it shares with the
    others. The user's files that it read are in its metadata, as "uses".
    """
    source = nbformat.read(notebook, as_version=4)
    declared = papermill.inspect_notebook(source)
    offered = {**parameters, "out": str(results)}
    values = {name: value for name, value in offered.items() if name in declared}
    with tempfile.TemporaryDirectory() as home:
        manager = _kernel_manager(home, kept, kernels)
        try:
            done = papermill.execute_notebook(
                source, None, values, progress_bar=False, kernel_manager_class=manager
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in {"InputError", "LimitError"}:
                raise InputError(error.evalue) from None
            if error.ename == "MemoryError":
                raise MemoryError from None
            cause = f"failed in cell {error.exec_count} ({error.ename}: {error.evalue})"
            raise InputError(cause, notebook) from error
        except RuntimeError as error:  # the kernel did not start, or was killed
            raise InputError(f"could not be run ({error})", notebook) from error
        uses = json.loads(Path(home, watching.RECORD).read_text())
        own_folders = [Path(home), Path(home).resolve(), kept, bundled("notebooks")]
    done.metadata["uses"] = watching.outside(uses, *own_folders)
    return done


def _kernel_manager(home: str, kept: Path, kernels: Kernels) -> type[OwnKernel]:
    """The class with which papermill starts a kernel in `home`, and adds it to `kernels`."""

    class Kernel(OwnKernel):
        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options, env=_environment(home, kept), cwd=home)
            kernels.add(self.provisioner.process)  # type: ignore[union-attr]

    return Kernel


def _environment(home: str, kept: Path) -> dict[str, str]:
    environment = {
        **os.environ,
        "IPYTHONDIR": home,  # an empty profile, so that no start-up script can change a result
        "MPLBACKEND": "inline",
        "OPENBLAS_NUM_THREADS": "1",  # its idle threads spin, and slow the notebook beside this
        "RECURSIONLIB_PROGRESS": "0",  # nobody would see a bar until the notebook had ended
        cache.VARIABLE: str(kept),
    }
    for name, value in asdict(limits).items():
        environment[f"RECURSIONLIB_{name.upper()}"] = str(value)
    if cache.CHECKOUT:  # this clone, even if another is the installed one
        paths = [str(PACKAGE.parent)]
        if os.environ.get("PYTHONPATH"):
            paths.append(os.environ["PYTHONPATH"])
        environment["PYTHONPATH"] = os.pathsep.join(paths)
    return environment


def warnings_in(notebook: Any) -> list[str]:
    """The lines that an executed notebook wrote to standard error."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    text = "".join(output.text for output in outputs if output.get("name") == "stderr")
    return _PRINTED_WARNING.sub(r"warning: \g<message>\n", text).splitlines()
