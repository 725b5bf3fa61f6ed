"""The `recursionlib` command.

Results go to standard output; progress, warnings and errors go to standard error.
"""

from collections.abc import Sequence

from recursionlib.cli import signals


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    own_process = argv is None  # or else another program has called us, and will go on
    if own_process:
        signals.quit_on_ctrl_c()
    from recursionlib.cli.program import run_program  # only now is Ctrl-C safe during an import

    return run_program(argv, own_process)
