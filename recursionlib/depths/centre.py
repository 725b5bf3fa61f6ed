"""Centre embedding: a clause with words of the clause next above it on both sides."""

from recursionlib.depths.analyses import Analysis, top_down
from recursionlib.depths.sites import Link
from recursionlib.grammar.tree import Reach, reach

CLAUSES = {"ccomp", "csubj", "advcl", "acl"}
_ASIDES = {"punct", "discourse", "vocative", "reparandum", "dep", "parataxis"}
_OF_A_NOUN = {"case", "det", "nmod", "amod", "nummod", "compound"}


def central_links(analysis: Analysis, links: list[Link]) -> set[int]:
    """The nodes of the links whose clauses are central."""
    relations = [link.partition(":")[0] for link in analysis.links]
    order = top_down(analysis.parents)
    owner: dict[
        int, int
    ] = {}  # for each word, the head of the clause or the aside that it belongs to
    for node in order:
        parent = analysis.parents[node]
        if parent is None or relations[node] in CLAUSES or relations[node] in _ASIDES:
            owner[node] = node
        else:
            is_coordinated_clause = relations[node] == "conj" and owner[parent] == parent
            owner[node] = node if is_coordinated_clause else owner[parent]
    first, last = {node: node for node in order}, {node: node for node in order}
    for node in reversed(order):
        if (parent := analysis.parents[node]) is not None:
            first[parent], last[parent] = (
                min(first[parent], first[node]),
                max(last[parent], last[node]),
            )
    own: dict[int, list[int]] = {}
    linkers = _linkers(analysis, relations, owner)
    for node in sorted(owner):
        if owner[node] in own or node not in linkers:
            own.setdefault(owner[node], []).append(node)

    def is_central(node: int) -> bool:
        parent = analysis.parents[node]
        around = [] if parent is None else own.get(owner[parent], [])
        return bool(around) and around[0] < first[node] and last[node] < around[-1]

    return {link.node for link in links if is_central(link.node)}


def _linkers(analysis: Analysis, relations: list[str], owner: dict[int, int]) -> set[int]:
    """The words that, at the start of a clause, only join it on. `owner` runs from the top down."""
    phrase: dict[int, int] = {}  # for each word, the head of the clause's phrase that holds it
    relative, found = set(), set()
    for node, clause in owner.items():
        parent, features = analysis.parents[node], analysis.words[node].features
        # A noun that heads its clause makes one phrase with its own modifiers:
        # "in whose pond it is".
        is_top = parent == clause and relations[node] not in _OF_A_NOUN
        phrase[node] = node if parent is None or node == clause or is_top else phrase[parent]
        if "Rel" in features or (analysis.links[clause].endswith(":relcl") and "Int" in features):
            relative.add(phrase[node])
        if relations[node] in ("mark", "cc") or (
            relations[node] in ("fixed", "mwe") and parent in found
        ):
            found.add(node)
    return found | {node for node in owner if phrase[node] in relative}


def degrees(links: list[Link], central: set[int]) -> list[int]:
    """For each link, the number of central links in a row that end in it: 0 if it is not central
    itself.
    """
    runs: dict[int | None, Reach] = {None: Reach()}
    for link in links:  # up the tree, each link has just one next
        runs[link.node] = reach([(link.node in central, runs[link.above])])
    return [runs[link.node].run for link in links]
