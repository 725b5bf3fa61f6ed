"""The `recursionlib` command. Results go to standard output; progress, warnings and errors to standard error."""

import gc
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence

from recursionlib.cli.arguments import parser
from recursionlib.errors import InputError, InputWarning


def main(argv: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                errors="backslashreplace"
            )  # a tag that the terminal lacks is no failure
    args = parser().parse_args(argv)
    if argv is None:
        gc.set_threshold(100_000)  # importing numba makes many objects, and no garbage
    with warnings.catch_warnings():
        warnings.simplefilter("default", InputWarning)
        warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
        try:
            status: int = args.run(args) or 0
            sys.stdout.flush()
        except BrokenPipeError:
            _discard_output()
            return 141
        except InputError as error:
            return _fail(error)
        except OSError as error:
            if argv is None:
                _discard_output()
            return _fail(InputError(error.strerror or str(error), error.filename))
        except MemoryError:
            return _fail(
                "out of memory. Try a smaller corpus or grammar, or leave out the longest sentences."
            )
        except KeyboardInterrupt:
            _tell("recursionlib", "interrupted")
            return 130
        except Exception as error:
            if sys.flags.dev_mode:
                raise
            return _fail(
                f"unexpected {type(error).__name__}: {error}. Set PYTHONDEVMODE=1 to see where it arose."
            )
    if argv is None:
        gc.freeze()  # spares a last collection at exit
    return status


def _fail(cause: object) -> int:
    _tell("recursionlib: error", cause)
    return 2


def _tell(label: str, message: object) -> None:
    """One line, with the library's keywords spelled as flags."""
    text = re.sub(r'\b(tags|exclude|speakers|division|on_error)="(\w+)"', r"--\1 \2", str(message))
    print(f"{label}:", *text.replace("--on_error", "--on-error").splitlines(), file=sys.stderr)


def _discard_output() -> None:
    """Or Python would try to write it again at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
