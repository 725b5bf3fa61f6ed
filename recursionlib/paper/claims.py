"""The paper's eleven claims, each computed."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
import pandas as pd

from recursionlib.grammar import Grammar
from recursionlib.grammar.noun_phrases import KINDS, UNSPLIT
from recursionlib.inference.comparison import Comparison
from recursionlib.paper.grammars import split_name, split_names

STATEMENTS = {
    1: "R-CFG has the highest prior, then B-CFG, then N-CFG.",
    2: "N-CFG has the highest likelihood, then B-CFG, then R-CFG.",
    3: "B-CFG has the highest posterior, then N-CFG, then R-CFG.",
    4: "All nine subject/object grammars beat all three unsplit ones.",
    5: "For objects, R beats B and B beats D, at each kind of subject.",
    6: "For subjects, B beats D and D beats R, at each kind of object.",
    7: "The best grammar has B subjects and R objects.",
    8: "With bare noun phrases analysed as objects, the best grammar has depth-limited subjects.",
    9: "Under that analysis no subject has depth 2 or more.",
    10: "The corpus has many more recursively expanded objects than subjects.",
    11: "B-CFG puts less probability on recursive expansion than R-CFG does.",
}
TIE = 0.05  # nats: a smaller lead is within the noise of convergence, and does not count
MANY = 2  # "many more" in claim 10: at least this many times as many

_R, _B, _N = UNSPLIT


def _order(names: Iterable[str]) -> list[tuple[list[str], list[str]]]:
    return [([a], [b]) for a, b in pairwise(names)]


# A claim in nats holds if, in each of its contests, the best on the left beats the best on the right.
_CONTESTS = {
    1: _order([_R, _B, _N]),
    2: _order([_N, _B, _R]),
    3: _order([_B, _N, _R]),
    4: [([name], list(UNSPLIT)) for name in split_names("subject")],
    5: [contest for s in KINDS for contest in _order(split_name(s, o) for o in "RBD")],
    6: [contest for o in KINDS for contest in _order(split_name(s, o) for s in "BDR")],
    7: [
        (
            [split_name("B", "R")],
            [name for name in split_names("subject") if name != split_name("B", "R")],
        )
    ],
    8: [(split_names("object", "D"), split_names("object", "RB"))],
}
_QUANTITIES = {1: "prior", 2: "likelihood"}  # the other claims are about the posterior


def claim_margins(
    posteriors: pd.DataFrame, priors: "pd.Series[float] | pd.DataFrame | float"
) -> pd.DataFrame:
    """The narrowest lead in each of claims 1 to 8, in nats; negative where the claim fails.

    `posteriors` has a column for each of the 21 grammars, and the result a column for each claim. `priors` are the
    log priors in those posteriors: one row for all, or a row for each.
    """
    scores = {"posterior": posteriors, "likelihood": posteriors - priors}
    scores["prior"] = posteriors - scores["likelihood"]
    margins = {}
    for claim, contests in _CONTESTS.items():
        table = scores[_QUANTITIES.get(claim, "posterior")]
        leads = [table[ahead].max(axis=1) - table[behind].max(axis=1) for ahead, behind in contests]
        margins[claim] = np.min(leads, axis=0)
    return pd.DataFrame(margins, posteriors.index)


def recursion_probability(grammar: Grammar) -> float:
    """The probability that NP is expanded by a rule with NP on its right."""
    rules = zip(grammar.rules, grammar.probabilities, strict=True)
    return sum(p for rule, p in rules if rule.head == "NP" and "NP" in rule.body)


def claim_table(comparison: Comparison, depths: pd.DataFrame) -> pd.DataFrame:
    """Whether each claim `holds` and by what `margin`, from the comparison of all 21 grammars and `role_depths`."""
    scores, fitted = comparison.scores.set_index("grammar"), comparison.grammars
    margins = claim_margins(scores[["log_posterior"]].T, scores["log_prior"]).iloc[0]
    rows = [
        (claim, margins[claim] > TIE, margins[claim], "nats", _narrowest(claim, scores))
        for claim in _CONTESTS
    ]
    rows += [_deepest_subject(depths), _modified(depths)]
    r, b = recursion_probability(fitted[_R]), recursion_probability(fitted[_B])
    detail = f"NP is rewritten as NP and a modifier with probability {r:.3f} in R-CFG and {b:.3f} in B-CFG."
    rows.append((11, r > b, r - b, "probability", detail))
    table = pd.DataFrame(rows, columns=["claim", "holds", "margin", "unit", "detail"])
    table.insert(1, "statement", table["claim"].map(STATEMENTS))
    return table


def _narrowest(claim: int, table: pd.DataFrame) -> str:
    quantity = _QUANTITIES.get(claim, "posterior")
    scores = table[f"log_{quantity}"]
    pairs = [
        [max(side, key=lambda name: scores[name]) for side in contest]
        for contest in _CONTESTS[claim]
    ]
    a, b = min(pairs, key=lambda pair: scores[pair[0]] - scores[pair[1]])
    lead, held = scores[a] - scores[b], sum(scores[a] > scores[b] + TIE for a, b in pairs)
    tally = (
        f" Comparisons that go the paper's way: {held} of {len(pairs)}." if len(pairs) > 1 else ""
    )
    outcome = (
        f"{'leads' if lead > 0 else 'trails'} {b} by {abs(lead):.1f} nats"
        if abs(lead) > TIE
        else f"ties with {b}"
    )
    return f"In log {quantity}, {a} {outcome}.{tally}"


def _deepest_subject(depths: pd.DataFrame) -> tuple[int, bool, float, str, str]:
    """Judged on nesting, the paper's own sense of depth, in the best parse."""
    subjects = depths[(depths["fragments"] == "object") & (depths["role"] == "subject")]
    deepest = subjects.groupby(["measure", "parse"])["depth"].max()
    detail = " ".join(
        f"The deepest subject has {measure} {deepest[measure, 'best']} in the best parses, "
        f"and {deepest[measure, 'least']} at the least over all parses."
        for measure in ("nesting", "stacking")
    )
    deep = subjects.query("measure == 'nesting' and depth >= 2").groupby("parse")["types"].sum()
    detail += (
        f" Types with a subject nested 2 or more deep: {deep.get('best', 0):,} in their best parse, "
        f"{deep.get('least', 0):,} in every parse. The margin is 1 less the deepest nesting in a best parse."
    )
    margin = 1 - int(deepest["nesting", "best"])
    return 9, margin >= 0, margin, "depth", detail


def _modified(depths: pd.DataFrame) -> tuple[int, bool, float, str, str]:
    rows = depths[(depths["fragments"] == "subject") & (depths["measure"] == "modified")]
    count = (rows["depth"] * rows["types"]).groupby([rows["parse"], rows["role"]]).sum()
    objects, subjects = int(count["best", "object"]), int(count["best", "subject"])
    ratio = objects / subjects if subjects else np.inf if objects else np.nan
    detail = (
        f"In the best parses {objects:,} objects and {subjects:,} subjects have a modifier; at the least over all "
        f"parses, {count['least', 'object']:,} and {count['least', 'subject']:,}. Bare noun phrases count as "
        f"subjects, and 'many more' is read as at least {MANY} times as many."
    )
    return 10, ratio >= MANY, ratio, "ratio", detail
