"""What `recursionlib depth --out` writes: the result's own HTML, with its figures and tables."""

import warnings
from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

from recursionlib.plumbing.display import Section, as_html
from recursionlib.plumbing.files import StrPath
from recursionlib.tools.depth import sections
from recursionlib.tools.depth.groups import NESTED_DEPTH
from recursionlib.tools.depth.result import Depth
from recursionlib.tools.depth.trees import link_name, main_relation
from recursionlib.tools.outputs import publish, to_csv
from recursionlib.tools.plots.images import image
from recursionlib.tools.plots.styling import STYLE
from recursionlib.tools.reports.document import document

_CONTENTS = {
    "depth_nested.csv": "every nested sentence, with its speaker, age and chain in brackets",
    "depth_groups.csv": "each group's share and interval",
    "depth_differences.csv": "the differences shown above, and their intervals",
    "depth.csv": "the rates at every level",
    "depth_verdicts.csv": "each treebank's sentences by depth, and its verdict",
    "depth_sentences.csv": "the deepest sentences and those with a central clause, as written",
}
_TERMS = (
    "A site is a kind of link from a head to its dependent, or from a phrase to its part. A link "
    "is at level 1 if no other of the site lies above it, at level 2 if one does, and so on. A "
    "sentence's depth is its highest level, or 0, and it is nested if that is 2 or more. A link "
    "holds another if that one lies anywhere below it. If a treebank's annotation has no label for "
    "the site, the site is not marked: that is missing data, and not a depth of 0."
)
_RELATIONS = {
    "acl": "a clause that modifies a noun: the otter [that we fed]",
    "advcl": "an adverbial clause: we watch [when otters swim]",
    "ccomp": "a clause that completes a verb or adjective: I think [otters swim]",
    "csubj": "a clause as a subject: [what you said] is true",
    "csubjpass": "a clause as the subject of a passive",
    "xcomp": "an infinitive that completes a verb: want [to dig]",
    "nmod": "a noun phrase that modifies a noun, or possesses it: the lid [of the jar]",
    "det": "a determiner: [my] jar",
    "amod": "an adjective that modifies a noun",
    "comp": "a finite clause that completes a verb",
    "cjct": "a finite adverbial clause",
    "xjct": "an adverbial clause with no tense",
    "cmod": "a finite clause as a modifier; with :noun, of a noun",
    "xmod": "a clause with no tense as a modifier; with :noun, of a noun",
    "cpred": "a clause as a predicate",
    "cobj": "a clause as the object of a verb",
    "cpobj": "a clause as the object of a preposition",
    "njct": "a prepositional phrase that modifies a noun",
    "mod": "a modifier; with :poss, a possessor, and with :noun, a phrase that modifies a noun",
}
_ADVICE = {
    "--by generation": "sets children beside adults",
    "--by generation,age": "draws a line for each over the child's age",
    "--speakers child,adults": "leaves out siblings and playmates, who also count as children",
    "--by role": "sets each role, such as Mother or Target_Child, beside the others",
    "--speakers child": "counts only the child who is studied; --speakers all counts everyone",
    "--by file": "sets each file beside the others; the key of a CoNLL-U comment serves too",
    "--site noun": "counts the modifiers of nouns; the other named sites are clause and possessor",
    "--json": "prints all the results, with the test for a bound on depth",
}


def write_depth(result: Depth, out: StrPath, inputs: Sequence[object]) -> None:
    """Write the page with its figures and tables."""
    # Three decimal places would lose a share of 0.02%.
    files = {name: to_csv(table, ".6g") for name, table in _tables(result).items()}
    with plt.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # each name has its row's number
        figures = sections.figures(result)
        for name, figure in figures.items():
            files |= {f"{name}.{kind}": image(figure, kind) for kind in ("png", "pdf")}
        shown = sections.illustrated(result, figures)

    terms = as_html([Section("The terms used here", _TERMS, folded=True), *_keys(result)])
    options = [{"option": option, "what it does": does} for option, does in _ADVICE.items()]
    advice = as_html([Section("Other questions", "Run the command again with these.", options)])
    items = ""
    for name in files:
        items += f'<li><a href="{name}">{name}</a> has {_CONTENTS.get(name, "a figure")}.</li>'
    title = f"How deep does the site “{result.site}” go?"
    body = f"""<h1>{escape(title)}</h1><div class="result">{terms}{shown}{advice}</div>
<h2>Files</h2><ul>{items}</ul>
<p>This page and the tables of sentences quote the treebank. Check its terms before sharing them."""
    stamped = {name: (content, "") for name, content in files.items()}
    publish(Path(out, "depth.html"), document(title, body), stamped, inputs)


def _keys(result: Depth) -> Iterator[Section]:
    """What the relations on the page mean, and who the speakers are."""
    relations = result.link_table["relation"].value_counts()
    rows = [
        {"relation": name, "links": links, "meaning": _meaning(str(name))}
        for name, links in relations.items()
    ]
    caption = "A relation is the label of a link in the trees. The relation all pools them."
    yield Section("The relations counted", caption, rows, folded=True)

    spoken = result.sentence_table.query("speaker != ''")
    speakers = spoken.value_counts(["speaker", "role", "generation"]).reset_index(name="sentences")
    if len(speakers):
        caption = (
            "--speakers chooses them. By default they are the adults, or everyone when grouped by "
            "generation or role. The generation follows from the role, or else the age."
        )
        yield Section("The speakers counted", caption, speakers.to_dict("records"), folded=True)


def _meaning(relation: str) -> str:
    label, _, _ = relation.partition("[")
    parent, _, child = label.partition(">")
    if child:
        return f"a phrase or tag {child} directly under a phrase {parent}"
    return _RELATIONS.get(main_relation(link_name(label)), "as the treebank defines it")


def _tables(result: Depth) -> dict[str, pd.DataFrame]:
    each = result.parts or [result]
    cases = pd.concat(
        pd.concat([one.examples, one.centre_examples]).assign(treebank=one.name) for one in each
    )
    cases = cases.astype({"depth": "Int64", "degree": "Int64"})
    sentences = result.sentence_table
    tables = {
        "depth.csv": pd.concat(one.rates for one in each),
        "depth_verdicts.csv": result.summary(),
        "depth_sentences.csv": cases[["treebank", "id", "depth", "degree", "text", "repeats"]],
        "depth_nested.csv": sentences[sentences["depth"] >= NESTED_DEPTH],
        "depth_groups.csv": result.groups,
        "depth_differences.csv": result.differences,
    }
    return {name: table for name, table in tables.items() if table is not None}
