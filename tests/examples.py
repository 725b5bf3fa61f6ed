"""Run the Python examples of Markdown pages, each page in an empty folder: examples.py PAGE..."""

import contextlib
import re
import sys
import tempfile
from pathlib import Path


def run(page):
    """A page's examples share their variables. Returns how many there were."""
    text, variables = page.read_text(encoding="utf-8"), {}
    blocks = list(re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for block in blocks:
            padding = "\n" * text.count(
                "\n", 0, block.start(1)
            )  # so that an error gives the page's line
            exec(compile(padding + block[1], str(page), "exec"), variables)
    return len(blocks)


if __name__ == "__main__":
    if not sum(run(Path(page).absolute()) for page in sys.argv[1:]):
        sys.exit("no examples found")
