"""Grammars read from text: the paper's notation, NLTK's and Johnson's. One reader takes all three."""

import re
import warnings
from itertools import islice, pairwise

from recursionlib.errors import InputError, InputWarning
from recursionlib.files import canonical
from recursionlib.grammar.lint import MOST_DOUBTS, doubts, written_out
from recursionlib.grammar.optional import count_ways, list_ways, with_parentheses
from recursionlib.grammar.productions import Rule, Symbol, Terminal, first_fault
from recursionlib.grammar.scanning import NUMBER, Token, statements
from recursionlib.grammar.sizes import check_growth

EMPTY = re.compile("[εϵ∅Øø]|(?i:epsilon|<eps>)")
# What to say of a line that cannot be read, if it has the look of another notation.
_FOREIGN = {
    r"[^'\"#]*\w\[\s*(?:\w+\s*=|[-+?][^\W\d]).*": "NLTK's feature grammars (.fcfg) are not read; make a symbol of each "
    "value, such as NP_sg",
    r"[^#]*::=.*": "BNF is not read; write -> for ::=",
    rf"{NUMBER}\s+[^>→⟶]+": "the notation of weight, head and body with no arrow (Eisner's .gr) is not read; put --> "
    "after each head",
}


def read_rules(text: str, source: str) -> tuple[list[Rule], str]:
    """The rules in `text`, and the start symbol. Errors and warnings name `source` and the line."""
    reading = Reading(text, source)
    found = [(line, f"{doubt}{reading.quote(line)}") for doubt, line in reading.doubts.items()]
    found += [
        (reading.lines[i], doubt)
        for i, doubt in islice(doubts(reading.rules, reading.start), MOST_DOUBTS + 1)
    ]
    for count, (line, doubt) in enumerate(found, 1):
        more = " There may be more such warnings, which are not shown." * (
            count == len(found) > MOST_DOUBTS
        )
        warnings.warn(f"{source}, line {line}: {doubt}{more}", InputWarning, stacklevel=3)
    return reading.rules, reading.start


class Reading:
    """A text's `rules` with their `lines`, its `start` symbol, and its `doubts` with the first line of each."""

    def __init__(self, text: str, source: str) -> None:
        self._text, self._source = canonical(text).splitlines(), source
        self.doubts: dict[str, int] = {}
        self.rules: list[Rule] = []
        self.lines: list[int] = []
        self._added = 0  # rules that optional elements have added
        self._optional: dict[
            Rule, bool
        ] = {}  # for each rule so far, whether it came of optional elements
        self._last_numbers: dict[
            int, str
        ] = {}  # for each line, a bare number that ends an unweighted rule
        parts = list(statements(self._text, self.doubts))
        self._heads = {a.text for tokens in parts for a, b in pairwise(tokens) if b.kind == "arrow"}
        start: Token | None = None
        for tokens in parts:
            if tokens[0].text != "%start":
                self._add_statement(tokens)
            elif start or len(tokens) != 2:
                raise self._error("%start is given once, with one symbol", tokens[0].line)
            else:
                start = tokens[1]
        if not self.rules:
            raise InputError("no rules found; a rule looks like S -> NP VP", source)
        if (
            not start
        ):  # Berkeley's files have none, and ours, whose tags may be numbers, always have one
            self._check_last_numbers()
        if fault := first_fault(self.rules):
            raise self._error(fault[1], self.lines[fault[0]])
        if start and start.text not in self._heads:
            raise self._error(f"the start symbol {start.text} heads no rule", start.line)
        self.start = start.text if start else self.rules[0].head

    def quote(self, line: int) -> str:
        text = " ".join(self._text[line - 1].split())
        return f". The line is: {text[:150]}{' ...' * (len(text) > 150)}"

    def _error(self, cause: str, line: int) -> InputError:
        return InputError(cause + self.quote(line), self._source, line)

    def _unreadable(self, cause: str, line: int) -> InputError:
        text = self._text[line - 1].strip()
        return self._error(
            next((said for form, said in _FOREIGN.items() if re.fullmatch(form, text)), cause), line
        )

    def _add_statement(self, tokens: list[Token]) -> None:
        line, kinds = tokens[0].line, [token.kind for token in tokens]
        if "arrow" not in kinds:
            raise self._unreadable(
                "no arrow; a rule looks like S -> NP VP, and a continuation starts with |", line
            )
        arrow = kinds.index("arrow")
        numbers = [token.text for token in tokens[: max(arrow - 1, 0)]]
        is_bare = set(kinds[:arrow]) in ({"bare"}, {"word"})
        if not is_bare or len(numbers) > 2 or not all(re.fullmatch(NUMBER, n) for n in numbers):
            raise self._unreadable("the left of the arrow must be one unquoted non-terminal", line)
        if len(numbers) == 2 and float(numbers[1]):
            self.doubts.setdefault("pseudocounts are not used; fits maximize the likelihood", line)
        body: list[Token] = []
        weight = leading = float(numbers[0]) if numbers else None
        previous = tokens[arrow]
        for token in [
            *with_parentheses(tokens[arrow + 1 :], self._heads),
            Token("bar", "|", tokens[-1].line),
        ]:
            if token.kind == "bar":
                self._add_alternative(tokens[arrow - 1].text, body, weight, previous.line)
                body, weight = [], leading
            elif token.kind == "weight" and weight is None:
                weight = float(token.text)
            elif token.kind == "repeat":
                opening = max((i for i, t in enumerate(body) if t.kind == "open"), default=0)
                group = " ".join(t.text for t in body[opening:] if t.kind not in ("open", "close"))
                raise self._error(written_out(group, token.text), token.line)
            elif (
                token.kind not in ("bare", "word", "quoted", "open", "close")
                or previous.kind == "weight"
            ):
                hint = "write one rule a line, weights as [0.3] at the end, and other symbols in quotes"
                raise self._unreadable(f"unexpected {token.text}; {hint}", token.line)
            elif (
                token.kind == "bare"
                and token.text[0] in "'\""
                and token.text != "''"
                and not numbers
            ):
                raise self._error(f"the quote in {token.text} is not closed", token.line)
            elif EMPTY.fullmatch(token.text):
                raise self._error(
                    f"empty rules ({token.text}) are not supported; if it is a tag, quote it",
                    token.line,
                )
            else:
                body.append(token)
            previous = token

    def _add_alternative(
        self, head: str, body: list[Token], weight: float | None, line: int
    ) -> None:
        if not (ways := count_ways(body)):
            raise self._error(
                "parentheses must pair up, with no | inside them; if they are in a tag, quote it",
                line,
            )
        if ways > 1:
            self._added += ways - 1
            check_growth(
                self._added,
                f"each optional element doubles the rule for {head}",
                self._source,
                line,
            )
        symbols = (
            [token for token in body if token.kind not in ("open", "close")] if ways > 1 else body
        )
        last = symbols[-1].text if len(symbols) > 1 and symbols[-1].kind == "bare" else ""
        if (
            weight is None
            and last not in self._heads
            and re.fullmatch(rf"[(<{{]?{NUMBER}[)>}};]?", last)
        ):
            self._last_numbers[line] = last
        if weight is not None and ways > 1:
            raise self._error(
                "a weight cannot be shared among optional elements; write each rule out", line
            )
        for way in list_ways(body) if ways > 1 else [tuple(body)]:
            items = [self._symbol(token) for token in way]
            rule = Rule(head, tuple(s for s, _ in items), weight, tuple(role for _, role in items))
            # Both `v (NP)` and `v (PP)` give `v`, which is no slip.
            if not (self._added and rule in self._optional and (ways > 1 or self._optional[rule])):
                self._optional[rule] = ways > 1
                self.rules.append(rule)
                self.lines.append(line)

    def _symbol(self, token: Token) -> tuple[Symbol, str]:
        """The symbol and its role: `NP@subject` is NP, where NP is a non-terminal."""
        if token.kind == "quoted":
            return Terminal(token.text[1:-1]), ""
        name, _, role = token.text.rpartition("@")
        return (
            (name, role)
            if name in self._heads and token.text not in self._heads
            else (token.text, "")
        )

    def _check_last_numbers(self) -> None:
        """Fractions that end several rules are weights. Whole numbers that end all rules may be counts, or tags."""
        advice = (
            "put each weight in square brackets, as in S -> NP VP [0.7], or quote it if it is a tag"
        )
        fractions = [line for line, number in self._last_numbers.items() if not number.isdigit()]
        if fractions and len(self._last_numbers) > 1:
            cause = f"a bare weight after a rule, as in the Berkeley parser's notation, is not read; {advice}"
            raise self._error(cause, fractions[0])
        if not fractions and len(self._last_numbers) == len(self.rules) > 1:
            self.doubts[f"the number that ends each rule is read as a tag; {advice}"] = self.lines[
                0
            ]
