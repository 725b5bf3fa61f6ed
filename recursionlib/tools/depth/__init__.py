"""How deep does a kind of phrase go in real trees?

A *site* is a set of links from a parent to a child. A link's *level* is the number of the site's
links from the root down to it, and a sentence's *depth* is its highest level.

One reading makes two tables, with a row for each sentence and a row for each link:

    depth.py       `depth` itself, which calls on the rest
    treebank.py    each tree of a treebank, with who said it
    trees.py       a tree as nodes and parents, whether it came as dependencies or as brackets
    sites.py       which links count, and where they are in a tree
    named_sites.py what noun, possessor and clause stand for in each scheme
    schemes.py     which sites a treebank's labels can mark
    positions.py   whether a clause is initial, central or final
    tables.py      the rows of the two tables
    counts.py      one treebank's result, less the trees that do not mark the site
    cautions.py    what a reader must be told of the annotation

All else is computed from those tables:

    result.py      `Depth`, which has each of the following as a member
    summaries.py   the rate of going deeper, growth with the amount of text, and centre embedding
    groups.py      shares of nested sentences by speaker, age and so on
    jackknife.py   the interval of a share, and of a difference between two
    bounds.py      a check for an abrupt end
    sections.py    what is shown, in a terminal, in Jupyter and on a page, with `plots.py`
"""
