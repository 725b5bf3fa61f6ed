"""The paper's eleven claims, each computed."""

from collections.abc import Iterable, Mapping
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from recursionlib.grammar import Grammar
from recursionlib.paper.grammars import KINDS, UNSPLIT, split_name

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

Scores = Mapping[Any, Any]  # for each grammar, a number or an array of them
_R, _B, _N = UNSPLIT


def _nine(fragments: str, subjects: str = KINDS) -> list[str]:
    return [split_name(s, o, fragments) for s, o in product(subjects, KINDS)]


def _order(names: Iterable[str]) -> list[tuple[list[str], list[str]]]:
    return [([a], [b]) for a, b in pairwise(names)]


# A claim in nats holds if, in each of its contests, the best on the left beats the best on the right.
_CONTESTS = {
    1: _order([_R, _B, _N]),
    2: _order([_N, _B, _R]),
    3: _order([_B, _N, _R]),
    4: [([name], list(UNSPLIT)) for name in _nine("subject")],
    5: [contest for s in KINDS for contest in _order(split_name(s, o) for o in "RBD")],
    6: [contest for o in KINDS for contest in _order(split_name(s, o) for s in "BDR")],
    7: [([split_name("B", "R")], [name for name in _nine("subject") if name != split_name("B", "R")])],
    8: [(_nine("object", "D"), _nine("object", "RB"))],
}


def _scores(claim: int, priors: Scores, likelihoods: Scores) -> tuple[str, Scores]:
    posteriors = {name: priors[name] + likelihoods[name] for name in priors}
    return {1: ("prior", priors), 2: ("likelihood", likelihoods)}.get(claim, ("posterior", posteriors))


def margins(priors: Scores, likelihoods: Scores) -> dict[int, Any]:
    """The narrowest lead in each of claims 1 to 8, in nats; negative where the claim fails."""
    found = {}
    for claim, contests in _CONTESTS.items():
        scores = _scores(claim, priors, likelihoods)[1]
        best = [[np.max([scores[name] for name in side], axis=0) for side in contest] for contest in contests]
        found[claim] = np.min([ahead - behind for ahead, behind in best], axis=0)
    return found


def margin_table(posteriors: pd.DataFrame, priors: "pd.Series[float] | pd.DataFrame") -> pd.DataFrame:
    """From rows of log posteriors, with a column for each grammar, to rows of margins with one for each claim."""
    likelihoods = posteriors - priors
    columns = ({name: column.to_numpy() for name, column in t.items()} for t in (likelihoods * 0 + priors, likelihoods))
    return pd.DataFrame(margins(*columns), posteriors.index)


def recursion_probability(grammar: Grammar) -> float:
    """The probability that NP is expanded by a rule with NP on its right."""
    rules = zip(grammar.rules, grammar.probabilities, strict=True)
    return sum(p for rule, p in rules if rule.head == "NP" and "NP" in rule.body)


def claim_table(scores: pd.DataFrame, fitted: Mapping[str, Grammar], depths: pd.DataFrame) -> pd.DataFrame:
    """From the scores of all 21 grammars, their fitted forms, and the depths under each analysis."""
    priors = dict(zip(scores["grammar"], scores["log_prior"], strict=True))
    likelihoods = dict(zip(scores["grammar"], scores["log_likelihood"], strict=True))
    rows = [
        (claim, margin > TIE, margin, "nats", _narrowest(claim, *_scores(claim, priors, likelihoods)))
        for claim, margin in margins(priors, likelihoods).items()
    ]
    rows += [_deepest_subject(depths), _modified(depths)]
    r, b = recursion_probability(fitted[_R]), recursion_probability(fitted[_B])
    detail = f"NP is rewritten as NP and a modifier with probability {r:.3f} in R-CFG and {b:.3f} in B-CFG."
    rows.append((11, r > b, r - b, "probability", detail))
    table = pd.DataFrame(rows, columns=["claim", "holds", "margin", "unit", "detail"])
    table.insert(1, "statement", table["claim"].map(STATEMENTS))
    return table


def _narrowest(claim: int, quantity: str, scores: Scores) -> str:
    pairs = [[max(side, key=lambda name: scores[name]) for side in contest] for contest in _CONTESTS[claim]]
    a, b = min(pairs, key=lambda pair: scores[pair[0]] - scores[pair[1]])
    lead, held = scores[a] - scores[b], sum(scores[a] > scores[b] + TIE for a, b in pairs)
    tally = f" Comparisons that go the paper's way: {held} of {len(pairs)}." if len(pairs) > 1 else ""
    outcome = (
        f"{'leads' if lead > 0 else 'trails'} {b} by {abs(lead):.1f} nats" if abs(lead) > TIE else f"ties with {b}"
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
