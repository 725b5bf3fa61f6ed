"""What a search maximizes: the posterior of a grammar, given these sentences and this prior."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recursionlib.corpus import Sentence
from recursionlib.parser.native import Floats
from recursionlib.prior import Prior
from recursionlib.tools.search.drafts import Draft, rules_of, self_embeds, unary_cycles


class Objective(NamedTuple):
    """All that is the same for every candidate."""

    sentences: tuple[Sentence, ...]
    weights: Floats  # how often each sentence counts
    tags: tuple[str, ...]  # all of them count in the prior's vocabulary
    start: str
    prior: Prior
    finite_state: bool = False

    def only(self, places: Sequence[int]) -> "Objective":
        """The same objective on some of the sentences."""
        sentences = tuple(self.sentences[place] for place in places)
        return self._replace(sentences=sentences, weights=np.take(self.weights, places))

    def allows(self, draft: Draft) -> bool:
        """Whether the draft is of the class of grammars that is being searched."""
        if any(unary_cycles(draft).values()):
            return False
        return not (self.finite_state and self_embeds(rules_of(draft)))
