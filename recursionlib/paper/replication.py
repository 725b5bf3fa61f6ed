"""The replication in one call: from a corpus and a base grammar to the paper's tables."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import pandas as pd

from recursionlib.corpus import Corpus, CorpusLike, load_corpus
from recursionlib.errors import InputError, InputWarning
from recursionlib.grammar import GrammarLike, load_grammar
from recursionlib.grammar.noun_phrases import UNSPLIT
from recursionlib.inference.comparison import Comparison, doubts, fit_each, which_parse
from recursionlib.inference.fitting import RESTARTS
from recursionlib.paper.claims import claim_table
from recursionlib.paper.grammars import (
    ROLES,
    all_grammars,
    rule_table,
    split_name,
    split_names,
    three_way,
    with_kinds,
)
from recursionlib.paper.roles import role_depths
from recursionlib.parser import parses
from recursionlib.prior import Prior


@dataclass(frozen=True, repr=False, kw_only=True)
class Study(Comparison):
    """The comparison of the paper's 21 grammars, with the paper's tables."""

    covered: Corpus  # what the base grammar parses; some of it is too deep to be `scored`
    depth: int

    @property
    def common(self) -> Corpus:
        return self.scored

    @property
    def table1(self) -> pd.DataFrame:
        return rule_table(self.among(UNSPLIT).grammars.values())

    @property
    def figure1(self) -> pd.DataFrame:
        return self.among(UNSPLIT).scores

    @property
    def figure2(self) -> pd.DataFrame:
        """The nine grammars under each analysis of fragments. `behind` is within that analysis."""
        return pd.concat(
            [with_kinds(self.among(split_names(role)).scores) for role in ROLES], ignore_index=True
        )

    @cached_property
    def depths(self) -> pd.DataFrame:
        """The types at each depth under the grammars with B subjects and B objects, the too-deep types included."""
        both = [self.fits[split_name("B", "B", role)].initial for role in ROLES]
        return role_depths(
            fit_each(both, self.covered, self.prior, self.restarts, self.seed).grammars.values(),
            self.covered,
        )

    @property
    def claims(self) -> pd.DataFrame:
        return claim_table(self, self.depths)


def scorable(corpus: CorpusLike, base: GrammarLike, depth: int = 2) -> tuple[Corpus, Corpus]:
    """What the base grammar parses, and the part of that which all 21 grammars do."""
    corpus, base = load_corpus(corpus), load_grammar(base)
    limited = three_way(base, depth)[2]
    unparsed = compress(corpus, ~which_parse([base], corpus, common=False)[0])
    covered = corpus.without(unparsed, "not parsed by the base grammar")
    too_deep = compress(
        covered, ~parses(limited, covered.sentences)
    )  # every other language holds N-CFG's
    common = covered.without(too_deep, f"more than {depth} modifiers on one noun phrase")
    if not common.types:
        raise InputError(f"no sentence is left at depth {depth}; try a greater depth", corpus.name)
    for doubt in doubts([base], corpus, common):
        warnings.warn(doubt, InputWarning, stacklevel=2)
    return covered, common


def replicate(
    corpus: CorpusLike = "adam",
    base: GrammarLike = "R-CFG",
    *,
    depth: int = 2,
    prior: Prior | None = None,
    restarts: int = RESTARTS,
    seed: int = 0,
) -> Study:
    """Derive the paper's grammars from `base`, whose NP is recursive, and fit them all to the same sentences."""
    corpus, base = load_corpus(corpus), load_grammar(base)
    grammars = all_grammars(base, depth).values()
    covered, common = scorable(corpus, base, depth)
    fitted = fit_each(grammars, common, prior, restarts, seed)
    return Study(
        fitted.fits, corpus, common, fitted.prior, restarts, seed, covered=covered, depth=depth
    )
