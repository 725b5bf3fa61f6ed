"""Run some of a notebook's cells here, so that the analysis in them can be tested."""

from pathlib import Path
from types import SimpleNamespace

import nbformat

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def run_cells(notebook, *tags, **parameters):
    """Run the notebook's parameters, its imports and the cells with these tags.

    `parameters` replace the notebook's own. Returns the variables.
    """
    variables = {}
    for cell in nbformat.read(NOTEBOOKS / f"{notebook}.ipynb", as_version=4).cells:
        if cell.cell_type != "code":
            continue
        cell_tags = set(cell.metadata.get("tags", []))
        if "parameters" in cell_tags:
            exec(cell.source, variables)
            variables |= parameters
        elif cell_tags & set(tags):
            exec(cell.source, variables)
        else:
            exec(_imports(cell.source), variables)
    return SimpleNamespace(**variables)


def _imports(source):
    return "\n".join(line for line in source.splitlines() if line.startswith(("import ", "from ")))
