"""The replication: from a corpus and a base grammar to the paper's tables."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

import pandas as pd

from recursionlib.comparison import contest, score
from recursionlib.corpus import Corpus, load_corpus
from recursionlib.corpus.loading import CorpusLike
from recursionlib.engine import parses
from recursionlib.errors import InputError
from recursionlib.fitting import RESTARTS, Fit, fit
from recursionlib.grammar import Grammar
from recursionlib.loading import GrammarLike, load_grammar
from recursionlib.paper.claims import claim_table
from recursionlib.paper.depth import depth_table
from recursionlib.paper.grammars import KINDS, ROLES, UNSPLIT, all_grammars, split_name, three_way
from recursionlib.prior import Prior
from recursionlib.progress import progress


@dataclass(frozen=True, repr=False)
class Study:
    """The paper's 21 grammars, fitted to one set of sentences. Tables are computed when first asked for."""

    corpus: Corpus  # as loaded
    covered: Corpus  # what the base grammar parses
    common: Corpus  # what all 21 parse
    grammars: dict[str, Grammar]
    fits: dict[str, Fit]
    depth: int
    prior: Prior
    restarts: int
    seed: int

    @cached_property
    def table1(self) -> pd.DataFrame:
        """The noun-phrase rules of the three grammars."""
        heads = ["NP", *(f"N{d}" for d in range(self.depth, 1, -1)), "NN", "N"]
        rows = [
            (name, head, " | ".join(" ".join(map(str, rule.body)) for rule in self.grammars[name].rules_for(head)))
            for name, head in product(UNSPLIT, heads)
            if head in self.grammars[name].nonterminals
        ]
        return pd.DataFrame(rows, columns=["grammar", "head", "expansions"])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The comparison of all 21."""
        return self._table(self.fits)

    @cached_property
    def figure1(self) -> pd.DataFrame:
        return self._table({name: self.fits[name] for name in UNSPLIT})

    @cached_property
    def figure2(self) -> pd.DataFrame:
        """The nine grammars under each analysis of fragments. `behind` is within that analysis."""
        tables = []
        for fragments in ROLES:
            kinds = {split_name(s, o, fragments): (fragments, s, o) for s, o in product(KINDS, KINDS)}
            table = self._table({name: self.fits[name] for name in kinds})
            labels = pd.DataFrame(
                [kinds[name] for name in table["grammar"]], columns=["fragments", "subject", "object"]
            )
            tables.append(pd.concat([table, labels], axis=1))
        return pd.concat(tables, ignore_index=True)

    @cached_property
    def full_depth(self) -> int:
        """The least limit on stacking at which N-CFG parses all that R-CFG does."""
        base = self.grammars["R-CFG"]
        return next(d for d in count(1) if parses(three_way(base, d)[2], self.covered.sentences).all())

    @cached_property
    def figure1_full(self) -> pd.DataFrame:
        """Figure 1 with the sentences that are too deep for it put back, and N-CFG at `full_depth`."""
        grammars = three_way(self.grammars["R-CFG"], self.full_depth)
        return self._table({g.name: fit(g, self.covered, restarts=self.restarts, seed=self.seed) for g in grammars})

    @cached_property
    def depth_fits(self) -> dict[str, Fit]:
        """For each analysis of fragments, the B/B grammar fitted with the too-deep types in."""
        grammars = {fragments: self.grammars[split_name("B", "B", fragments)] for fragments in ROLES}
        return {key: fit(g, self.covered, restarts=self.restarts, seed=self.seed) for key, g in grammars.items()}

    @cached_property
    def depths(self) -> pd.DataFrame:
        """The types at each depth, under `depth_fits`."""
        tables = {key: depth_table(fitted.grammar, self.covered.sentences) for key, fitted in self.depth_fits.items()}
        return pd.concat(tables, names=["fragments"]).reset_index("fragments").reset_index(drop=True)

    @cached_property
    def claims(self) -> pd.DataFrame:
        return claim_table(self.scores, {name: self.fits[name].grammar for name in UNSPLIT}, self.depths)

    def _table(self, fits: dict[str, Fit]) -> pd.DataFrame:
        return pd.DataFrame(score(fits, self.prior))

    def __repr__(self) -> str:
        return f"<Study of {self.corpus.name}: {len(self.fits)} grammars on {self.common.types:,} types>"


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
    grammars = all_grammars(base, depth)
    covered = corpus.without(contest([base], corpus, False).set_aside, "not parsed by the base grammar")
    # Every other grammar's language holds N-CFG's.
    too_deep = [s for s, ok in zip(covered, parses(grammars["N-CFG"], covered.sentences), strict=True) if not ok]
    common = covered.without(too_deep, f"more than {depth} modifiers on one noun phrase")
    if not common.types:
        raise InputError(f"no sentence is left at depth {depth}", corpus.name)
    fits = {
        name: fit(grammars[name], common, restarts=restarts, seed=seed)
        for name in progress(list(grammars), "fitting", "grammar")
    }
    return Study(corpus, covered, common, grammars, fits, depth, prior or Prior(), restarts, seed)
