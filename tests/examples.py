"""Run the Python examples of Markdown pages, each page in an empty folder: examples.py PAGE..."""

import contextlib
import re
import sys
import tempfile
from pathlib import Path

PYTHON_BLOCK = re.compile(r"^```python\n(?P<code>.*?)^```", re.MULTILINE | re.DOTALL)


def run(page):
    """Run a page's examples, which share their variables, and return how many there were."""
    text = page.read_text(encoding="utf-8")
    blocks = list(PYTHON_BLOCK.finditer(text))
    variables = {}
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for block in blocks:
            # With a blank line for each line above the code, an error gives the page's line number.
            lines_above = text.count("\n", 0, block.start("code"))
            code = "\n" * lines_above + block["code"]
            exec(compile(code, str(page), "exec"), variables)
    return len(blocks)


if __name__ == "__main__":
    counts = [run(Path(page).absolute()) for page in sys.argv[1:]]
    if not any(counts):
        sys.exit("no examples found")
