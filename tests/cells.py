"""Run some of a notebook's cells here, so that the analysis in them can be tested."""

from pathlib import Path
from types import SimpleNamespace

import nbformat

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def run_cells(notebook, *tags, **parameters):
    """The variables after the notebook's parameters, these `parameters`, its imports and the cells with these tags."""
    cells = [
        cell
        for cell in nbformat.read(NOTEBOOKS / f"{notebook}.ipynb", 4).cells
        if cell.cell_type == "code"
    ]
    variables = {}
    for cell in cells:
        own = cell.metadata.get("tags", [])
        if "parameters" in own or set(own) & set(tags):
            exec(cell.source, variables)
        else:
            exec(
                "\n".join(
                    line
                    for line in cell.source.splitlines()
                    if line.startswith(("import ", "from "))
                ),
                variables,
            )
        if "parameters" in own:
            variables |= parameters
    return SimpleNamespace(**variables)
