"""How often do four taggings of the same speech, Adam's adults, come out the same?

    python benchmarks/agreement.py CORPORA

CORPORA holds brown-2017/Adam, brown-2012/Adam, childes-2025/Adam and ud-childes. Utterances are aligned
with those of 2017 by their letters alone, without CHAT's codes, retracings, spaces and punctuation:
in order within each transcript for CHAT, and within the transcript of the nearest age for ud-childes,
which is a shuffled sample.
"""

import argparse
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path

from recursionlib.corpus.english import mapping
from recursionlib.corpus.readers import chat, conllu
from recursionlib.corpus.utterance import Utterance
from recursionlib.files import read_text

ADULTS = {"Mother", "Father", "Grandmother", "Investigator", "Adult"}
UNSPOKEN = re.compile(r"(<[^<>]*>|\S+)\s*\[/[/?-]*\]|\[[^\]]*\]|&\S+|@\S+|\b0\w+")
SPELT_OUT = {  # the later releases contract these
    **{
        "gonna": "goingto",
        "wanna": "wantto",
        "hafta": "haveto",
        "hasta": "hasto",
        "hadta": "hadto",
    },
    **{
        "gotta": "gotto",
        "needta": "needto",
        "oughta": "oughtto",
        "useta": "usedto",
        "sposta": "supposedto",
    },
}

Pair = tuple[Utterance, Utterance]


def letters(utterance: Utterance) -> str:
    words = re.findall("[a-z]+", re.sub("[()]", "", UNSPOKEN.sub("", utterance.text).lower()))
    return "".join(SPELT_OUT.get(word, word) for word in words)


def outcome(utterance: Utterance) -> tuple[str, ...] | str:
    """The sentence, or the ledger line."""
    if utterance.fault:
        return utterance.fault
    sentence, reason = mapping.categorize(utterance.words)
    return reason or sentence


def transcripts(folder: Path) -> list[list[Utterance]]:
    """Every utterance of each transcript. In each release the files' names sort by age."""
    return [
        list(chat.read(read_text(file), file.stem, str(file)))
        for file in sorted(folder.glob("*.cha"))
    ]


def in_order(reference: list[list[Utterance]], other: list[list[Utterance]]) -> Iterator[Pair]:
    for ours, theirs in zip(reference, other, strict=True):
        ours, theirs = adults(ours), adults(theirs)
        matcher = SequenceMatcher(
            None, [*map(letters, ours)], [*map(letters, theirs)], autojunk=False
        )
        for i, j, size in matcher.get_matching_blocks():
            yield from zip(ours[i : i + size], theirs[j : j + size], strict=True)


def by_age(reference: list[list[Utterance]], sample: list[Utterance]) -> Iterator[Pair]:
    """Each utterance of the reference is used once."""
    unused = defaultdict(list)
    for utterance in (utterance for transcript in reference for utterance in adults(transcript)):
        unused[utterance.age, letters(utterance)].append(utterance)
    ages = sorted({age for age, _ in unused})
    for utterance in sample:
        nearest = min(ages, key=lambda age: abs(age - utterance.age))
        if same := unused[nearest, letters(utterance)]:
            yield same.pop(0), utterance


def adults(utterances: list[Utterance]) -> list[Utterance]:
    return [utterance for utterance in utterances if utterance.role in ADULTS]


def alignments(corpora: Path) -> Iterator[tuple[str, int, list[Pair]]]:
    """Each tagging's name, its number of adult utterances, and those that align with 2017's."""
    reference = transcripts(corpora / "brown-2017" / "Adam")
    for name in ("brown-2012", "childes-2025"):
        other = transcripts(corpora / name / "Adam")
        yield (
            name,
            sum(len(adults(transcript)) for transcript in other),
            list(in_order(reference, other)),
        )
    (file,) = (corpora / "ud-childes").glob("*.conllu")
    sample = adults(list(conllu.read(read_text(file).split("\n"), file.stem, str(file))))
    yield "ud-childes", len(sample), list(by_age(reference, sample))


def difference(ours: tuple[str, ...] | str, theirs: tuple[str, ...] | str) -> str:
    """The first place where two outcomes differ."""
    if isinstance(ours, str) or isinstance(theirs, str):
        return " -> ".join(side if isinstance(side, str) else "kept" for side in (ours, theirs))
    _, i, j, k, m = next(
        op for op in SequenceMatcher(None, ours, theirs).get_opcodes() if op[0] != "equal"
    )
    return f"{' '.join(ours[i:j]) or 'nothing'} -> {' '.join(theirs[k:m]) or 'nothing'}"


def report(name: str, total: int, pairs: list[Pair]) -> None:
    outcomes = [(outcome(ours), outcome(theirs)) for ours, theirs in pairs]
    kept = [(ours, theirs) for ours, theirs in outcomes if not isinstance(ours, str)]
    print(f"{name}: {total:,} adult utterances, {total - len(pairs):,} not aligned")
    for label, among in (
        ("same tags, of those that 2017 keeps", kept),
        ("same outcome, of all", outcomes),
    ):
        same = sum(ours == theirs for ours, theirs in among)
        print(f"  {label}: {same:,} of {len(among):,} ({same / len(among):.1%})")
    types = [
        len({side for side in sides if not isinstance(side, str)})
        for sides in zip(*outcomes, strict=True)
    ]
    print(f"  sentence types among the aligned: {types[0]:,} in 2017, {types[1]:,} here")
    kinds = Counter(difference(ours, theirs) for ours, theirs in outcomes if ours != theirs)
    for kind, count in kinds.most_common(8):
        print(f"  {count:6,}  {kind}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("corpora", type=Path)
    for alignment in alignments(parser.parse_args().corpora):
        report(*alignment)
