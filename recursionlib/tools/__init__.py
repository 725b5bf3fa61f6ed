"""Tools on top of the model, each for one question about anyone's data.

    checks/            how sure is a verdict?
    depth/             how deep do real trees go?
    search/            which grammar would a learner find?
    induction/         which grammar do a treebank's trees use?
    explanations.py    why does one grammar beat another?
    overgeneration.py  what does a grammar say that nobody did?
    unrolling.py       the same grammar with no recursion at all
    usable_trees.py    which of a treebank's trees can checks/ and induction/ use?

The ways out are `plots/`, `latex.py`, `reports/` and `command/` (the command line).
"""
