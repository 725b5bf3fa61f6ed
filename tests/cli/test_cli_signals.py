"""The `search` command under signals. Each goes to its whole process group, as a terminal's do."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import recursionlib as rl

SENTENCES = ["a b", "a a b b", "a a a b b b"]
# The command, which says when it reaches the moment under test, and then waits for a line of input.
PROGRAM = """
import os, sys

def pause():
    os.write(2, b"ready\\n")
    os.read(0, 1)

{setup}
from recursionlib.cli import main
sys.exit(main())
"""
AT_IMPORT = """
class Finder:
    def find_spec(self, name, *_):
        if name == {module!r}:
            try:
                pause()
            except KeyboardInterrupt:  # as compiled modules do
                raise ImportError(name)
sys.meta_path.insert(0, Finder())
"""
WITH_WORKERS = """
from recursionlib.searching import running
running._SECONDS_ALONE = 0
finish_stretch = running._Schedule.finish_stretch

def finish_and_pause(schedule):
    finish_stretch(schedule)
    if any(climb.best for climb in schedule._climbs):
        pause()

running._Schedule.finish_stretch = finish_and_pause
"""
AFTER_THE_CLIMBS = """
from recursionlib.searching import running
run = running.run

def run_and_pause(climbs):
    interrupted = run(climbs)
    pause()
    return interrupted

running.run = run_and_pause
"""


def signalled(setup, number, folder):
    """The status, output and errors of a search that is sent the signal twice, as by `timeout`."""
    (folder / "corpus.txt").write_text("\n".join(SENTENCES))
    arguments = ["search", "corpus.txt", "--effort", "0.01", "--out", "found.cfg", "--json"]
    environment = {"PYTHONPATH": str(Path(rl.__file__).parents[1]), "RECURSIONLIB_CORES": "2"}
    defaults = (  # whatever started the tests may have left these ignored
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); "
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", defaults + PROGRAM.format(setup=setup), *arguments],
        cwd=folder,
        env=os.environ | environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        start_new_session=True,
    ) as process:
        try:
            assert process.stderr.readline() == b"ready\n"
            os.killpg(process.pid, number)
            os.killpg(process.pid, number)
            # Workers share the pipe for errors, so this returns only if all have ended.
            out, err = process.communicate(timeout=120)
        finally:
            process.kill()
    return process.returncode, out.decode(), err.decode()


@pytest.mark.parametrize("module", ["argparse", "numpy"])
def test_ctrl_c_before_there_is_a_grammar_is_one_line(module, tmp_path):
    ending = signalled(AT_IMPORT.format(module=module), signal.SIGINT, tmp_path)
    assert ending == (130, "", "recursionlib: interrupted\n")
    assert list(tmp_path.iterdir()) == [tmp_path / "corpus.txt"]


@pytest.mark.parametrize(
    ("setup", "number", "interrupted"),
    [
        (WITH_WORKERS, signal.SIGINT, True),
        (WITH_WORKERS, signal.SIGTERM, True),
        (AFTER_THE_CLIMBS, signal.SIGHUP, False),
    ],
    ids=["Ctrl-C as workers start", "termination", "hang-up after the climbs"],
)
def test_a_signal_ends_the_workers_and_saves_the_best(setup, number, interrupted, tmp_path):
    status, out, err = signalled(setup, number, tmp_path)
    assert (status, err) == (128 + number, "")
    found = json.loads(out)
    assert found["interrupted"] is interrupted
    scores = rl.compare([tmp_path / "found.cfg"], SENTENCES)
    assert scores.log_posterior[0] == pytest.approx(found["log_posterior"], abs=0.01)
