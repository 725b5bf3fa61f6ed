"""A compact grammar from the commonest rules of a treebank."""

import math
import warnings
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import chain
from typing import Any

from recursionlib.corpus import Corpus, Sentence
from recursionlib.grammar import Grammar, Rule
from recursionlib.paper.grammars import is_marked
from recursionlib.plumbing.display import Section, Shown
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.prose import counted, first_few, listed
from recursionlib.readers.builder import GIVE_TREES
from recursionlib.readers.options import Options
from recursionlib.readers.tagging import Tagger
from recursionlib.readers.utterance import Utterance
from recursionlib.tools.induction.constituents import from_brackets
from recursionlib.tools.induction.dependencies import from_dependencies
from recursionlib.tools.induction.phrases import Leaf, Node, leaves, rules
from recursionlib.tools.usable_trees import UnusableTree, use_trees

COVERAGE = 0.85  # the paper's grammars parsed 84% of its utterances
MAX_LENGTH = 12

Derivation = list[Rule]


@dataclass(frozen=True)
class Extraction(Shown):
    """A grammar, with an account of the trees that it was read off."""

    grammar: Grammar
    corpus: Corpus  # as `load_corpus` reads it, with the sentences whose trees were of no use
    usable: int  # trees
    kept: int  # of those, the ones that need no rule that was dropped
    all_rules: int
    ledger: Counter[str]  # every other utterance, by the reason that it was left out

    @property
    def summary(self) -> str:
        summary = (
            f"The commonest {len(self.grammar.rules):,} of {counted(self.all_rules, 'rule')} "
            f"derive {self.kept:,} of the {counted(self.usable, 'usable tree')} in "
            f"{self.grammar.name}."
        )
        if not is_marked(self.grammar, "subject"):
            summary += " None has a subject, so the grammar serves for Figure 1 and not Figure 2."
        return summary

    def sections(self) -> list[Section]:
        rows = [{"utterances": count, "left out": why} for why, count in self.ledger.most_common()]
        return [Section(caption=self.summary, rows=rows)]


def grammar_from_trees(
    treebank: Any, coverage: float = COVERAGE, max_length: int | None = MAX_LENGTH, **reading: Any
) -> Grammar:
    """Read a grammar off bracketed trees, CoNLL-U or CHAT, with subjects marked on its NP.

    treebank: a file, folder or archive, a list of those, or a list of trees.
    coverage: the commonest rules are kept that together derive this share of the usable trees.
    max_length: the most tags in a sentence. The other options are those of `load_corpus` too.

    The rule probabilities are their relative frequencies in those trees.
    A warning says what was left out, and why.
    """
    found = extract(treebank, coverage, max_length, **reading)
    if found.ledger or not is_marked(found.grammar, "subject"):
        lines = [f"{why}: {count:,}" for why, count in found.ledger.most_common()]
        warnings.warn(f"{found.summary} Left out: {listed(lines)}.", InputWarning, stacklevel=2)
    return found.grammar


def extract(
    treebank: Any, coverage: float = COVERAGE, max_length: int | None = MAX_LENGTH, **reading: Any
) -> Extraction:
    if not 0 < coverage <= 1:
        raise InputError(f"coverage is a share, such as 0.85, and not {coverage!r}")
    derivations: list[Derivation] = []

    def add(utterance: Utterance, sentence: Sentence, tagger: Tagger) -> None:
        derivations.append(list(rules(_tree(utterance, sentence, tagger))))

    corpus, ledger = use_trees(treebank, Options.of(max_length=max_length, **reading), add)
    if not derivations:
        reasons = first_few([f"{why}: {count:,}" for why, count in ledger.most_common()], 5)
        raise InputError(f"no tree can be used ({reasons}); {GIVE_TREES}", corpus.name)
    starts = {derivation[-1].head for derivation in derivations}
    if len(starts) > 1:
        cause = "brackets and dependencies need a grammar each; give only one kind of tree"
        raise InputError(cause, corpus.name)

    kept = _with_commonest_rules(derivations, coverage)
    grammar = Grammar(_counted_rules(kept), starts.pop(), corpus.name)
    _check_noun_phrase(grammar)
    ledger += Counter({"needs a rarer rule": len(derivations) - len(kept)})
    ledger += corpus.ledger
    all_rules = len(set(chain(*derivations)))
    return Extraction(grammar, corpus, len(derivations), len(kept), all_rules, ledger)


def _tree(utterance: Utterance, sentence: Sentence, tagger: Tagger) -> Node:
    """Build the phrases over the very tags that `load_corpus` gives."""
    words = utterance.words
    tags: list[list[Leaf]] = [[] for _ in words]
    for place, origins in enumerate(tagger.origins(utterance)):
        tags[origins[0]].append(Leaf(sentence[place], place))  # of a compound, that is the head
    if utterance.phrases:
        tree = from_brackets(utterance.phrases(), words, tags)
    else:
        tree = from_dependencies(words, tags)
    if [leaf.place for leaf in leaves(tree)] != list(range(len(sentence))):
        raise UnusableTree("crossing branches, or heads in a circle")
    return tree


def _with_commonest_rules(derivations: list[Derivation], coverage: float) -> list[Derivation]:
    """Take rules, from the commonest down, until they derive this share of the trees."""
    counts = Counter(chain(*derivations))
    ranked = sorted(counts, key=lambda rule: (-counts[rule], str(rule)))
    rank = {rule: place for place, rule in enumerate(ranked)}
    rarest = [max(rank[rule] for rule in derivation) for derivation in derivations]
    last = sorted(rarest)[math.ceil(coverage * len(derivations)) - 1]
    return [tree for tree, needed in zip(derivations, rarest, strict=True) if needed <= last]


def _counted_rules(derivations: list[Derivation]) -> list[Rule]:
    """Give each rule once, with its count as its weight, and with its commonest roles."""
    uses: defaultdict[Rule, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for rule in chain(*derivations):
        uses[rule][rule.roles] += 1
    start = derivations[0][-1].head
    found = []
    for rule, by_roles in uses.items():
        roles = max(sorted(by_roles), key=by_roles.__getitem__)
        found.append(Rule(rule.head, rule.body, by_roles.total(), roles))
    found.sort(key=lambda rule: (-uses[rule].total(), str(rule)))
    return sorted(found, key=lambda rule: (rule.head != start, rule.head))


def _check_noun_phrase(grammar: Grammar) -> None:
    if "NP" not in grammar.nonterminals:
        cause = (
            "there is no noun phrase to test. Brackets must label it NP, and dependency trees "
            "must have the parts of speech of UD, CHAT or Penn; convert the labels"
        )
        raise InputError(cause, grammar.name)
    if not any("NP" in rule.body for rule in grammar.rules_for("NP")):
        cause = (
            "no noun phrase has a modifier in the trees that are kept, so there is no recursion "
            "to test; give more trees, or if any were left out, raise the coverage or the length"
        )
        raise InputError(cause, grammar.name)
