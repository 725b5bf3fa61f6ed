"""Are a grammar's constituents real? Unlabelled bracket scores against a treebank."""

import math
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from recursionlib.corpus import Sentence
from recursionlib.grammar import Grammar
from recursionlib.lookup import GrammarLike, load_grammar
from recursionlib.parser.ties import BestSpans, Span
from recursionlib.parsing import why_not
from recursionlib.plumbing.display import Section
from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.files import StrPath
from recursionlib.plumbing.frames import ShownFrame
from recursionlib.plumbing.prose import counted, first_few
from recursionlib.readers.options import Ages, Names, Options
from recursionlib.tools.checks.gold import NOT_ALIGNED, SHORTEST, Gold, read_gold

NOT_PARSED = "not parsed"
_MOST_NAMED = 5  # symbols, tags or ledger lines in a message
_LABELS_SHOWN = 4
_PUNCTUATION = {".", ",", ":", ";", "?", "!", "$.", "$,", "PU", "PUNC", "PUNCT"}
_EXPLANATION = (
    "Precision is the share of the brackets in the best parses that the trees have too, and recall "
    "is the share of the trees' brackets that the parses find. A grammar that has learned syntax "
    "should beat always branching right or left in F1, their harmonic mean."
)

Parse = Mapping[Span, float]  # each span, with the share of the best parses that have it


class Brackets(ShownFrame):
    """The table of `brackets`. It shows the main scores, and the cautions about reading them."""

    def sections(self) -> list[Section]:
        recalls = [column for column in self.columns if column.startswith("recall_")]
        main = ["parser", "sentences", "precision", "recall", "f1", *recalls[:_LABELS_SHOWN]]
        caption = _EXPLANATION
        if len(recalls) > _LABELS_SHOWN:
            caption += f" Of {len(recalls)} labels, the {_LABELS_SHOWN} commonest are shown."
        scores = Section("Brackets", caption, self.filter(main).to_dict("records"), decimals=3)
        return [scores, Section(caption=" ".join(self.attrs["cautions"]))]


def brackets(
    grammar: GrammarLike,
    treebank: StrPath | Iterable[Any],
    tags: StrPath | Mapping[str, str | None] | None = None,
    *,
    speakers: Names | None = None,
    ages: Ages | None = None,
    exclude: Names | None = None,
    on_error: Literal["raise", "ledger"] = "raise",
    max_length: int | None = None,
) -> Brackets:
    """Score the grammar's best parses against a treebank, beside right- and left-branching trees.

    grammar: is used with the weights that it has, so give a `Fit` or a found grammar.
    treebank: a file, folder or archive of bracketed trees, CoNLL-U or CHAT with %gra; a list of
        those; or a list of trees.
    The other options, and their defaults, are those of `load_corpus`.

    The scores are unlabelled PARSEVAL's, summed over tokens and averaged over parses that tie.
    After `parser`, `sentences`, `precision`, `recall` and `f1` come `recall_X` for each label X,
    commonest first, and then `spans_X`, the number of its spans. The table's `attrs["left_out"]`
    counts the sentences that are not scored, and `attrs["cautions"]` keeps the warnings.
    """
    grammar = load_grammar(grammar)
    options = Options.of(
        speakers=speakers,
        ages=ages,
        exclude=exclude,
        tags=tags,
        on_error=on_error,
        max_length=max_length,
    )
    return score(grammar, read_gold(treebank, options))


def score(grammar: Grammar, gold: Gold) -> Brackets:
    """The table of `brackets`, for trees that are read already and so can serve many grammars."""
    if not gold.trees:
        raise _nothing_to_score(gold)
    sentences = list(dict.fromkeys(sentence for sentence, _ in gold.trees))
    parses = _best_spans(grammar, sentences)
    if not parses:
        raise _nothing_parsed(grammar, sentences, gold)

    right = {sentence: _right_branching(len(sentence)) for sentence in parses}
    left = {sentence: _left_branching(len(sentence)) for sentence in parses}
    rows = [
        _row(grammar.name, parses, gold),
        _row("right-branching", right, gold),
        _row("left-branching", left, gold),
    ]
    scored = rows[0]["sentences"]
    left_out = gold.left_out + Counter({NOT_PARSED: gold.trees.total() - scored})
    cautions = list(_cautions(grammar, parses))
    if left_out or gold.ledger:
        cautions.append(f"{grammar.name} is scored on {scored:,} of {_account(gold, left_out)}.")
    for caution in cautions:
        warnings.warn(caution, InputWarning, stacklevel=3)
    table = Brackets(rows)
    table.attrs.update(left_out=dict(left_out.most_common()), cautions=cautions)
    return table


def _best_spans(grammar: Grammar, sentences: list[Sentence]) -> dict[Sentence, Parse]:
    """The spans of each sentence that parses, less the whole."""
    parses: dict[Sentence, Parse] = {}
    best = BestSpans(grammar, sentences)
    for number, sentence in enumerate(sentences):
        spans = best.spans(number)
        if spans:
            del spans[0, len(sentence)]
            parses[sentence] = spans
    return parses


def _right_branching(length: int) -> Parse:
    return {(start, length): 1 for start in range(1, length - 1)}


def _left_branching(length: int) -> Parse:
    return {(0, end): 1 for end in range(2, length)}


def _row(parser: str, parses: Mapping[Sentence, Parse], gold: Gold) -> dict[str, Any]:
    """One parser's scores, on the sentences that it has parses for."""
    sentences = in_gold = 0
    proposed = matched = 0.0
    in_gold_by_label: Counter[str] = Counter()
    matched_by_label: defaultdict[str, float] = defaultdict(float)
    for (sentence, phrases), tokens in gold.trees.items():
        if sentence not in parses:
            continue
        parse = parses[sentence]
        spans = {(start, end) for _, start, end in phrases}
        sentences += tokens
        in_gold += tokens * len(spans)
        proposed += tokens * sum(parse.values())
        matched += tokens * sum(parse.get(span, 0) for span in spans)
        for label, start, end in sorted(phrases):  # so that sums are always in one order
            in_gold_by_label[label] += tokens
            matched_by_label[label] += tokens * parse.get((start, end), 0)

    row = {
        "parser": parser,
        "sentences": sentences,
        "precision": _share(matched, proposed),
        "recall": _share(matched, in_gold),
        "f1": _share(2 * matched, proposed + in_gold),
    }
    del in_gold_by_label[""]  # a bracket need not have a label
    commonest = sorted(in_gold_by_label.items(), key=lambda item: (-item[1], item[0]))
    recalls = {f"recall_{label}": matched_by_label[label] / count for label, count in commonest}
    counts = {f"spans_{label}": count for label, count in commonest}
    return row | recalls | counts


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _cautions(grammar: Grammar, sentences: Iterable[Sentence]) -> Iterator[str]:
    """Reasons why the grammar, or a baseline, may score lower than it deserves."""
    unweighted = Counter(rule.head for rule in grammar.rules if rule.weight is None)
    with_a_choice = [head for head, rules in unweighted.items() if rules > 1]
    if with_a_choice:
        yield (
            f"{grammar.name} has no weights for {first_few(with_a_choice, _MOST_NAMED)}, so each "
            "symbol's rules are taken as equally likely. To score it as fitted, give "
            "rl.fit(grammar, corpus.parsed_by(grammar)) in its place."
        )
    # A final stop is in no phrase but in every right-branching span.
    marks = sorted(_PUNCTUATION.intersection(tag for sentence in sentences for tag in sentence))
    if marks:
        yield (
            f"Punctuation is scored as tags ({' '.join(marks)}), which can put right-branching far "
            'too low. Delete it, with tags="paper" (--tags paper) for English, or with a '
            "mapping that lists "
            "every tag."
        )


def _account(gold: Gold, left_out: Counter[str]) -> str:
    """Say how many sentences there are, which are left out, and what reading left out before."""
    account = counted(gold.sentences, "sentence")
    if left_out:
        reasons = [f"{count:,} {reason}" for reason, count in left_out.most_common()]
        account += f". Left out: {'; '.join(reasons)}"
    if gold.ledger:
        lines = [f"{line}: {count:,}" for line, count in gold.ledger.most_common()]
        utterances = counted(gold.ledger.total(), "other utterance")
        account += f". Reading put {utterances} on the ledger ({first_few(lines, _MOST_NAMED)})"
    return account


def _nothing_to_score(gold: Gold) -> InputError:
    remedy = f"Give sound trees of {SHORTEST} tags or more"
    if gold.left_out[NOT_ALIGNED]:
        remedy = (
            'Use tags="source" (--tags source) or a mapping, which never give two words one tag'
        )
    elif not gold.sentences:
        remedy = "Choose tags and exclusions that keep some"
    account = _account(gold, gold.left_out)
    return InputError(f"no tree can be scored, of {account}. {remedy}", gold.name)


def _nothing_parsed(grammar: Grammar, sentences: list[Sentence], gold: Gold) -> InputError:
    trees = counted(gold.trees.total(), "sentence")
    shortest = min(sentences, key=len)
    (why,) = why_not(grammar, [shortest])
    return InputError(
        f"{grammar.name} parses none of the {trees} with a tree and {SHORTEST} tags or more. "
        f"For '{' '.join(shortest)}', {why}. Give a grammar that covers these sentences, or read "
        f"the trees with this one's tags ({first_few(grammar.terminals, _MOST_NAMED)}), "
        'by tags="paper", tags="source" (--tags source) or a mapping',
        gold.name,
    )
