"""The paper's eleven claims, each restated as a test and computed.

Claims 1 to 8 are about the order of the grammars' scores, 9 and 10 about the depth of subjects and
objects, and 11 about the fitted rule probabilities.
"""

import warnings
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd

from recursionlib.comparison import TIE, Comparison, refuse_unless_types
from recursionlib.grammar import Grammar
from recursionlib.lookup import KINDS, UNSPLIT
from recursionlib.paper.grammars import is_marked, split_name, split_names, stacks_modifiers
from recursionlib.plumbing.errors import InputWarning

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
MANY = 2  # "many more" in claim 10: at least this many times as many
_LEAST_PROBABILITY = 0.0005  # in claim 11: a smaller difference prints as 0.000, and is a tie
UNTESTED = (
    "Claims 9 to 11 are not tested. They count the modifiers that rules such as NP -> NP PP add, "
    "and the base grammar's NP recurses in another way."
)


class Contest(NamedTuple):
    """The paper expects the best grammar of `ahead` to beat the best of `behind`."""

    ahead: list[str]
    behind: list[str]


class Ordering(NamedTuple):
    """A claim about scores, which holds if all its contests go the paper's way."""

    score: str  # "prior", "likelihood" or "posterior"
    contests: list[Contest]


class Verdict(NamedTuple):
    """A row of the table of claims."""

    claim: int
    holds: bool
    margin: float
    unit: str
    detail: str


def _in_order(*rankings: Iterable[str]) -> list[Contest]:
    """The contests between neighbours in each ranking, whose first grammar should be the best."""
    return [Contest([first], [second]) for names in rankings for first, second in pairwise(names)]


def _orderings() -> dict[int, Ordering]:
    """Claims 1 to 8, as contests between the 21 grammars."""
    nine = split_names("subject")
    each_beats_the_unsplit = [Contest([name], list(UNSPLIT)) for name in nine]
    by_object = [[split_name(subjects, objects) for objects in "RBD"] for subjects in KINDS]
    by_subject = [[split_name(subjects, objects) for subjects in "BDR"] for objects in KINDS]
    winner = split_name("B", "R")
    rivals = [name for name in nine if name != winner]
    limited_subjects = split_names("object", subjects="D")
    other_subjects = split_names("object", subjects="RB")
    return {
        1: Ordering("prior", _in_order(["R-CFG", "B-CFG", "N-CFG"])),
        2: Ordering("likelihood", _in_order(["N-CFG", "B-CFG", "R-CFG"])),
        3: Ordering("posterior", _in_order(["B-CFG", "N-CFG", "R-CFG"])),
        4: Ordering("posterior", each_beats_the_unsplit),
        5: Ordering("posterior", _in_order(*by_object)),
        6: Ordering("posterior", _in_order(*by_subject)),
        7: Ordering("posterior", [Contest([winner], rivals)]),
        8: Ordering("posterior", [Contest(limited_subjects, other_subjects)]),
    }


ORDERINGS = _orderings()


def claim_margins(
    posteriors: pd.DataFrame, priors: "pd.Series[float] | pd.DataFrame | float"
) -> pd.DataFrame:
    """The narrowest lead in each of claims 1 to 8, in nats; negative where the claim fails.

    `posteriors` has a column for each of the 21 grammars, and the result a column for each claim.
    `priors` are the log priors in those posteriors: one row for all, or a row for each.
    """
    likelihoods = posteriors - priors
    scores = {
        "posterior": posteriors,
        "likelihood": likelihoods,
        "prior": posteriors - likelihoods,  # the priors again, now with a row for each
    }
    margins = {}
    for claim, (score, contests) in ORDERINGS.items():
        table = scores[score]
        leads = [table[ahead].max(axis=1) - table[behind].max(axis=1) for ahead, behind in contests]
        margins[claim] = np.min(leads, axis=0)
    return pd.DataFrame(margins, posteriors.index)


def claim_table(comparison: Comparison, depths: pd.DataFrame) -> pd.DataFrame:
    """Whether each claim `holds`, and by what `margin`.

    `comparison` is of all 21 grammars, and `depths` is the table that `role_depths` gives. Claims
    9 to 11 are left out, with a warning, unless NP takes its modifiers as in the paper.
    """
    refuse_unless_types(comparison.count, "paper.claim_table, in claims 9 and 10,")
    scores = comparison.scores.set_index("grammar")
    posteriors = scores[["log_posterior"]].T
    margins = claim_margins(posteriors, scores["log_prior"]).iloc[0]
    verdicts = []
    for claim, ordering in ORDERINGS.items():
        margin = margins[claim]
        least = TIE if ordering.score == "prior" else comparison.least_lead()
        detail = _describe_narrowest(ordering, scores, least)
        verdicts.append(Verdict(claim, margin > least, margin, "nats", detail))
    base = comparison.grammars["R-CFG"]
    if stacks_modifiers(base):
        verdicts.append(_no_deep_subject(depths))
        verdicts.append(_more_modified_objects(depths, base))
        verdicts.append(_less_recursive_expansion(comparison.grammars))
    else:
        warnings.warn(UNTESTED, InputWarning, stacklevel=2)
    table = pd.DataFrame(verdicts)
    table.insert(1, "statement", table["claim"].map(STATEMENTS))
    return table


def _describe_narrowest(ordering: Ordering, table: pd.DataFrame, least: float) -> str:
    """Say how the claim's narrowest contest came out, and how many go the paper's way."""
    scores = table[f"log_{ordering.score}"].to_dict()
    leads = {}
    for contest in ordering.contests:
        ahead = max(contest.ahead, key=lambda name: scores[name])
        behind = max(contest.behind, key=lambda name: scores[name])
        leads[ahead, behind] = scores[ahead] - scores[behind]

    ahead, behind = min(leads, key=lambda pair: leads[pair])
    lead = leads[ahead, behind]
    if lead > least:
        outcome = f"leads {behind} by {lead:.1f} nats"
    elif lead < -least:
        outcome = f"trails {behind} by {-lead:.1f} nats"
    else:
        outcome = f"ties with {behind}"
    detail = f"In log {ordering.score}, {ahead} {outcome}."
    if len(leads) > 1:
        won = [lead for lead in leads.values() if lead > least]
        detail += f" Comparisons that go the paper's way: {len(won)} of {len(leads)}."
    return detail


def _no_deep_subject(depths: pd.DataFrame) -> Verdict:
    """Judge claim 9 on nesting, the paper's own sense of depth, in the best parses."""
    subjects = depths.query("fragments == 'object' and role == 'subject'")
    deepest = subjects.groupby(["measure", "parse"])["depth"].max()
    too_deep = subjects.query("measure == 'nesting' and depth >= 2").groupby("parse")["types"].sum()
    margin = 1 - int(deepest["nesting", "best"])

    sentences = [
        f"The deepest subject has {measure} {deepest[measure, 'best']} in the best parses, "
        f"and {deepest[measure, 'least']} at the least over all parses."
        for measure in ("nesting", "stacking")
    ]
    sentences.append(
        f"Types with a subject nested 2 or more deep: {too_deep.get('best', 0):,} in their best "
        f"parse, {too_deep.get('least', 0):,} in every parse. "
        "The margin is 1 less the deepest nesting in a best parse."
    )
    return Verdict(9, margin >= 0, margin, "depth", " ".join(sentences))


def _more_modified_objects(depths: pd.DataFrame, base: Grammar) -> Verdict:
    """Judge claim 10 on the noun phrases that have a modifier in the best parses."""
    rows = depths.query("fragments == 'subject' and measure == 'modified'")
    # For this measure, `depth` is the number of modified noun phrases in each of the row's types.
    rows = rows.assign(phrases=rows["depth"] * rows["types"])
    phrases = rows.groupby(["parse", "role"])["phrases"].sum()
    objects = int(phrases["best", "object"])
    subjects = int(phrases["best", "subject"])
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.divide(objects, subjects)

    bare_role = "subjects" if is_marked(base, "fragment") else "objects"
    detail = (
        f"In the best parses {objects:,} objects and {subjects:,} subjects have a modifier; "
        f"at the least over all parses, {phrases['least', 'object']:,} and "
        f"{phrases['least', 'subject']:,}. Bare noun phrases count as {bare_role}, and 'many more' "
        f"is read as at least {MANY} times as many."
    )
    return Verdict(10, ratio >= MANY, ratio, "ratio", detail)


def _less_recursive_expansion(fitted: dict[str, Grammar]) -> Verdict:
    """Judge claim 11 on the fitted probabilities of the recursive rules for NP."""
    in_r = _recursion_probability(fitted["R-CFG"])
    in_b = _recursion_probability(fitted["B-CFG"])
    margin = in_r - in_b
    detail = (
        "NP is rewritten as NP and a modifier with probability "
        f"{in_r:.3f} in R-CFG and {in_b:.3f} in B-CFG."
    )
    return Verdict(11, margin > _LEAST_PROBABILITY, margin, "probability", detail)


def _recursion_probability(grammar: Grammar) -> float:
    """The probability that NP is expanded by a rule with NP on its right."""
    rules = zip(grammar.rules, grammar.probabilities, strict=True)
    return sum(p for rule, p in rules if rule.head == "NP" and "NP" in rule.body)
