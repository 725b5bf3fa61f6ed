"""The parser and EM: inside-outside for any context-free grammar without empty rules.

Which spans a symbol covers does not depend on the rule probabilities, and a span's inside probability
depends only on its tags. So a corpus is parsed once, into one forest over its distinct substrings, and
each pass of EM is a sweep up and a sweep down over flat arrays.

    binarize -> substrings -> chart -> edges -> sweep -> em
                                    `-> dense      (where nearly every rule applies everywhere)
"""

from recursionlib.parser.chart import parses
from recursionlib.parser.forest import Forest

__all__ = ["Forest", "parses"]
