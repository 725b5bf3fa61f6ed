"""A search for the grammar with the greatest posterior, by hill climbing.

A *climb* holds one grammar, called a *draft*. It proposes a *move*, which changes the draft's
rules; refits the result by EM; deletes the rules that do not pay; and keeps what is left if its
posterior is higher. Read these in order:

    objective.py    what is maximized
    drafts.py       a grammar as a dict, and ways to tidy one
    climbing.py     the loop
    scoring.py      refitting and pruning
    moves.py        moves that rearrange the rules
    additions.py    moves that add the rules in which the likelihood rises fastest
    gradient.py     that rise, for every rule that a draft might have
    beginnings.py   where a climb from nothing begins

`finding.py` is `search` itself, and `work.py` measures out its effort. `running.py`, `workers.py`
and `stopping.py` run climbs side by side. `result.py`, `naming.py`, `judging.py` and `showing.py`
present what was found.
"""
