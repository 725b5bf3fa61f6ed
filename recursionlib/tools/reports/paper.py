"""The paper's chapters, and the one decision of a build: the whole paper, or the replication."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import recursionlib as rl
from recursionlib.lookup import BASE, BUNDLED
from recursionlib.paper.grammars import rules_back_to_np
from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import StrPath
from recursionlib.plumbing.prose import listed
from recursionlib.tools.outputs import READING, check_out, legible, located, paths_in, publish
from recursionlib.tools.reports.page import as_code, bind, corpus_as_code
from recursionlib.tools.reports.runner import Chapter, cache_folder, files_of, run, stamps, tell

TITLE = "How recursive is language?"

CORPUS = Chapter("02-corpus")
GRAMMARS = Chapter("03-grammars")
RECURSION = Chapter("04-recursion")
ROLES = Chapter("05-subjects-and-objects")
HOW_SURE = Chapter("06-how-sure")
ALTERNATIVES = Chapter("07-alternatives")
RECOVERY = Chapter("08-recovery")
VERDICT = Chapter("09-verdict", reads=(HOW_SURE, ALTERNATIVES))
BASE_GRAMMAR = Chapter("10-base-grammar")
# With the paper's own materials, Table 2 also says which claims the grammar's notation decides.
FULL_VERDICT = Chapter(VERDICT.name, reads=(*VERDICT.reads, BASE_GRAMMAR))
ENGLISH = Chapter("11-english")
PIRAHA = Chapter("12-piraha")
NESTING = Chapter("13-nesting")
SEARCH = Chapter("14-search")
CHILDREN = Chapter("15-children")
REFERENCES = Chapter("16-references")
SUMMARY = Chapter(
    "01-summary", reads=(RECURSION, RECOVERY, FULL_VERDICT, BASE_GRAMMAR, NESTING, SEARCH)
)

REPLICATION = [CORPUS, GRAMMARS, RECURSION, ROLES]
CHECKS = [HOW_SURE, ALTERNATIVES, RECOVERY]
CHECKED = [*REPLICATION, *CHECKS, VERDICT]  # these take any materials
BEYOND = [BASE_GRAMMAR, ENGLISH, PIRAHA, NESTING, SEARCH, CHILDREN]
WHOLE = [SUMMARY, *REPLICATION, *CHECKS, FULL_VERDICT, *BEYOND, REFERENCES]

# The other chapters are about these materials alone.
MATERIALS: dict[str, Any] = {"corpus": "adam", "base": "R-CFG", "depth": 2, "p": 0.5, "grid": 100}
DEFAULTS: dict[str, Any] = MATERIALS | {"restarts": None, "seed": 0, "effort": 1}


def build_paper(out: StrPath, *, only: str | None = None, **parameters: Any) -> list[Path]:
    """Write the paper's tables, figures and report into the folder `out`; return what changed.

    With the paper's own materials that is the whole paper, and with any others the replication and
    its checks. `only` is "replication", for Table 1 and Figures 1 and 2, or names notebooks, as in
    "english,piraha". The parameters are corpus, base, depth, p, grid, restarts, seed and effort,
    and the options of `load_corpus`. After a failure `out` is as it was.
    """
    given = {name: value for name, value in parameters.items() if value is not None}
    known = [*DEFAULTS, *READING]
    if unknown := set(given) - set(known):
        raise InputError(f"there is no parameter {min(unknown)}; there are {', '.join(known)}")
    asked = None if only is None else _named(only, given)
    reading = {name: given.pop(name) for name in READING if name in given}
    settings = DEFAULTS | given
    inputs = [*paths_in(settings["corpus"]), settings["base"], reading.get("tags")]
    check_out(out, "report.html", inputs)

    corpus = legible(rl.load_corpus(settings["corpus"], **reading))
    differences = _differences(corpus, settings)
    possible = CHECKED if differences else WHOLE
    by_name = {chapter.name: chapter for chapter in possible}
    chapters = [by_name.get(chapter.name, chapter) for chapter in asked or possible]
    notice = _notice(chapters, differences, settings["effort"])
    for sentence in notice:
        tell(sentence)
    _warn_of_edited_defaults(chapters, given)
    code = {name: as_code(value) for name, value in settings.items()}
    code["corpus"] = corpus_as_code(settings["corpus"], corpus, reading)

    with tempfile.TemporaryDirectory() as scratch:
        # Raw transcripts are read once, and not in every notebook.
        table = Path(scratch, f"{corpus.name.replace('/', ' ')}.tsv")
        corpus.save(table)
        settings["corpus"] = table
        if settings["base"] not in BUNDLED:
            settings["base"] = located(settings["base"]).absolute()
        stamp_of = stamps([*WHOLE, *CHECKED], settings)
        notebooks = run(chapters, settings, cache_folder())

    files: dict[str, tuple[bytes, str]] = {}
    for chapter, notebook in zip(chapters, notebooks.values(), strict=True):
        files |= {name: (data, stamp_of[chapter]) for name, data in files_of(notebook).items()}
    # A part of the paper leaves in place those other parts that a build would now make the same.
    others = [chapter for chapter in possible if chapter not in chapters]
    current = [stamp_of[chapter] for chapter in others]
    page = bind(notebooks, TITLE, notice, code)
    return publish(Path(out, "report.html"), page, files, inputs, current)


def _named(only: str, given: Mapping[str, Any]) -> list[Chapter]:
    """Find the chapters that `only` names, with or without their numbers."""
    groups = {"replication": REPLICATION}
    groups |= {chapter.name.partition("-")[2]: [chapter] for chapter in WHOLE}
    numbered = {chapter.name: [chapter] for chapter in WHOLE}
    materials = [name for name in given if name in (*MATERIALS, *READING)]
    asked = []
    for word in map(str.strip, only.split(",")):
        if word not in groups | numbered:
            raise InputError(f"no part is named {word!r}; there are {', '.join(groups)}")
        asked += (groups | numbered)[word]
        if materials and not asked[-1].takes(MATERIALS):
            raise InputError(
                f"{asked[-1].name} is about the bundled data, and takes no {materials[0]}; leave "
                "that out, or ask for the replication or one of its checks, 02 to 09"
            )
    return [chapter for chapter in WHOLE if chapter in asked]


def _differences(corpus: rl.Corpus, settings: Mapping[str, Any]) -> list[str]:
    """Say how the materials differ from those that the whole paper was written about."""
    base = rl.load_grammar(settings["base"])
    if not rules_back_to_np(base):
        cause = (
            "no rule for NP leads to another NP, so there is no recursion for the report to weigh; "
            "add a rule such as NP -> NP PP, or score this grammar with `recursionlib report`"
        )
        raise InputError(cause, located(settings["base"]))
    differences = []
    # The other chapters read the bundled files, so those too must be unedited.
    if not (rl.paper.is_adam(corpus) and rl.paper.is_adam("adam")):
        differences.append("the corpus is not the paper's")
    if not rl.paper.is_frozen(base):
        differences.append("the base grammar is not the project's frozen one")
    elif not rl.paper.is_frozen(BASE):
        differences.append("data/grammars/base.cfg has been edited")
    for name in ("depth", "p", "grid"):
        if settings[name] != MATERIALS[name]:
            differences.append(f"{name} is {settings[name]} and not {MATERIALS[name]}")
    return differences


def _notice(chapters: list[Chapter], differences: list[str], effort: float) -> list[str]:
    """Say what the build makes, unless that is the whole paper at full effort."""
    notice = []
    if chapters == CHECKED:
        notice.append("This is the replication with its checks, and not the whole paper.")
    elif chapters != WHOLE:
        notice.append("This is only a part of the report, and may refer to other parts.")
    if differences:
        notice.append(f"Here {listed(differences)}.")
    if effort < 1 and any(chapter.takes({"effort": effort}) for chapter in chapters):
        notice.append(f"Draft: it has {effort:.0%} of the usual sampling. Do not quote it.")
    return notice


def _warn_of_edited_defaults(chapters: list[Chapter], given: Mapping[str, Any]) -> None:
    """A build gives all the notebooks the same parameters, whatever their own cells say."""
    for chapter in chapters:
        for name, default in chapter.defaults().items():
            if name in DEFAULTS.keys() - given.keys() and default != as_code(DEFAULTS[name]):
                edit = f"{name} = {default} in {chapter.path.name}"
                tell(f"warning: the build does not use {edit}; to set it for all, give --{name}")
