"""Bayesian comparison of probabilistic grammars, with and without recursion."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recursionlib import checks as checks
    from recursionlib.comparison import compare as compare
    from recursionlib.corpus import Corpus as Corpus
    from recursionlib.corpus import load_corpus as load_corpus
    from recursionlib.errors import InputError as InputError
    from recursionlib.errors import InputWarning as InputWarning
    from recursionlib.errors import LimitError as LimitError
    from recursionlib.exploring import explain as explain
    from recursionlib.exploring import overgeneration as overgeneration
    from recursionlib.exploring import uncovered as uncovered
    from recursionlib.fitting import Fit as Fit
    from recursionlib.fitting import fit as fit
    from recursionlib.fitting import fit_many as fit_many
    from recursionlib.grammar import Grammar as Grammar
    from recursionlib.grammar import Rule as Rule
    from recursionlib.grammar import Terminal as Terminal
    from recursionlib.loading import load_grammar as load_grammar
    from recursionlib.parsing import parse as parse
    from recursionlib.prior import Prior as Prior
    from recursionlib.prior import log_prior as log_prior
    from recursionlib.resources import limits as limits
    from recursionlib.sampling import sample as sample
    from recursionlib.tree import Tree as Tree
    from recursionlib.unrolling import unroll as unroll
    from recursionlib.variants import add_shadow_rules as add_shadow_rules
    from recursionlib.variants import family as family
    from recursionlib.variants import limit_depth as limit_depth
    from recursionlib.variants import split_symbol as split_symbol

# Imported on first use, so that `recursionlib --help` does not wait for numba and pandas.
_EXPORTS = {
    "comparison": ["compare"],
    "corpus": ["Corpus", "load_corpus"],
    "resources": ["limits"],
    "errors": ["InputError", "InputWarning", "LimitError"],
    "exploring": ["explain", "overgeneration", "uncovered"],
    "fitting": ["Fit", "fit", "fit_many"],
    "grammar": ["Grammar", "Rule", "Terminal"],
    "loading": ["load_grammar"],
    "parsing": ["parse"],
    "prior": ["Prior", "log_prior"],
    "sampling": ["sample"],
    "tree": ["Tree"],
    "unrolling": ["unroll"],
    "variants": ["add_shadow_rules", "family", "limit_depth", "split_symbol"],
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = sorted([*_MODULES, "checks"])


def __getattr__(name: str) -> Any:
    if name == "checks":
        return import_module("recursionlib.checks")
    if name not in _MODULES:
        raise AttributeError(f"module 'recursionlib' has no attribute {name!r}")
    return getattr(import_module(f"recursionlib.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
