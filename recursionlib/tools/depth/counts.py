"""Count a site in one treebank, and leave out the trees whose annotation does not mark it."""

from collections.abc import Iterable, Sequence

from recursionlib.corpus import collector_paused
from recursionlib.plumbing.prose import counted
from recursionlib.tools.depth import cautions, schemes
from recursionlib.tools.depth.result import Depth
from recursionlib.tools.depth.sites import Site
from recursionlib.tools.depth.tables import SCHEME, Tally
from recursionlib.tools.depth.treebank import Sentence, Treebank
from recursionlib.tools.depth.trees import UD

NOT_MARKED = "the annotation does not mark the site"


@collector_paused()
def count(
    treebank: Treebank, trees: Iterable[Sentence], site: Site, comments: Sequence[str] = ()
) -> Depth:
    """Count the treebank's `trees`, as they are read or from a list. Keep these `comments`."""
    tally = Tally(site, comments)
    for sentence in trees:
        tally.add(sentence)
    tables = tally.tables(treebank)

    # Only the whole reading shows what the annotation marks.
    schemes.check_labels(treebank, site, tables.links)
    marking = {scheme for scheme in treebank.links if schemes.marks(treebank, scheme, site)}
    if schemes.lacks_possessors(treebank, site, tables):
        marking.discard(UD)
    is_marked = tables.sentences.pop(SCHEME).isin(marking).to_numpy()
    tables = tables.only(is_marked)
    schemes.check_subfolders(treebank, site, tables.sentences)
    ledger = treebank.ledger.copy()
    ledger[NOT_MARKED] = len(is_marked) - len(tables.sentences)

    notes = cautions.notes(treebank, site, tables)
    if ledger[NOT_MARKED]:
        text = f"Left out: trees for which the site {site.name} is not defined."
        detail = f"The annotation of {counted(ledger[NOT_MARKED], 'tree')} does not mark it."
        notes.append(cautions.Note(text, detail))
    elif tables.sentences.empty:
        notes.append(cautions.Note("No tree is left: every sentence is on the ledger."))
    no_verdict = str(notes[-1]) if tables.sentences.empty else cautions.no_verdict(treebank, site)
    return Depth(treebank.name, site.name, dict((+ledger).most_common()), notes, tables, no_verdict)
