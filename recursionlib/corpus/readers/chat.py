"""CHAT transcripts (MacWhinney 2000): speakers, ages, and the words of the %mor and %gra tiers."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate

from recursionlib.corpus.utterance import GO_ON, Utterance, Word
from recursionlib.errors import InputError

UNTAGGED = "no %mor tier"
ADVICE = "download the transcripts in CHAT format (.cha) from TalkBank, after signing in"
_MARKS = {
    "cm",
    "bq",
    "eq",
    "bq2",
    "eq2",
}  # a comma or a quotation mark, as a tag or as a stem: lp|cm
_PUNCTUATION = {*_MARKS, "beg", "end", "punct", "lp"}
_ONLY_UD = ("noun|", "propn|", "pron|", "verb|", "adp|", "intj|", "num|", "cconj|", "sconj|")
_ONLY_CLASSIC = ("n|", "n:", "pro|", "pro:", "v|", "prep|", "co|", "det:", "mod|", "cop|")
_SAMPLE = 200  # %mor tiers that decide a file's tagging
_UNINTELLIGIBLE = re.compile(r"(?<![^\s<])(xxx?|yyy?|www)(?![^\s>@.?!,])")
_BROKEN_OFF = re.compile(r"\+(\.\.|//?)[.?]")
_COMMENT = re.compile(r"\[[^\]]*\]")
_PRECODE = re.compile(r"\[-\s+(\w+)\s*\]")
_RETRACED = re.compile(r"(<[^<>]*>|\S+)(\s*\[[^/\]][^\]]*\])*\s*\[/[/?-]*\]")
_REPLACED = re.compile(r"\S+\s*\[: ([^\]]*)\]")
_PAUSE = re.compile(r"\(\.+\)")
_SPOKEN = re.compile(r"(?<![^\s<])[(“]?[^\W\d]")
_AGE = re.compile(r"(\d+);(\d*)\.?(\d*)")
_LINK = re.compile(r"(\d+)\|(\d+)\|(\S+)")
# A continuation starts with a tab, so after one only a label with its own tab opens a tier.
_INDENT = re.compile(
    r"\n(?: +(?=[*%]\w+:\s|@(?:UTF8|Begin|End)\b)|[ \t]+(?=(?:[*%]\w+|@\w[\w ]*):\t))"
)

Tier = tuple[int, str, str]  # line number, label, content
Group = tuple[Word | None, ...]


def read(
    text: str, transcript: str, file: str, screen: Callable[[Utterance], str] | None = None
) -> Iterator[Utterance]:
    """Each utterance of one transcript, usable or not.

    If `screen` gives a reason to pass over an utterance, that is its fault and its tiers are not read.
    """
    check(text, file)
    roles: dict[str, str] = {}
    languages: dict[str, str] = {}  # by speaker, and the file's under ""
    ages: dict[str, float | None] = {}  # of the target children
    blocks: list[tuple[str, str, dict[str, str]]] = []
    for number, label, content in _tiers(text, file):
        if label[0] == "*":
            blocks.append((label[1:], content, {}))
        elif label[0] == "%":
            if not blocks:
                raise InputError(f"the {label} tier comes before any utterance", file, number)
            if label in ("%mor", "%gra", "%umor", "%ugra") and label in blocks[-1][2]:
                raise InputError(f"a second {label} tier for one utterance; {GO_ON}", file, number)
            blocks[-1][2][label] = content
        elif label == "@Participants":
            for entry in map(str.split, content.split(",")):
                if len(entry) > 1:
                    roles.setdefault(entry[0], entry[-1])
        elif label == "@Languages":
            languages[""] = content
        elif label == "@ID":
            fields = [field.strip() for field in content.split("|")]
            if len(fields) < 8:
                raise InputError(
                    "an @ID line needs at least eight fields, the eighth the role", file, number
                )
            roles[fields[2]] = fields[7] or roles.get(fields[2], "")
            languages[fields[2]] = fields[0]
            if fields[7] == "Target_Child":
                ages[fields[2]] = months(fields[3])
    mor, gra, ud = _tagging([tiers for _, _, tiers in blocks])
    first_age = next((age for age in ages.values() if age is not None), None)
    for speaker, said, tiers in blocks:
        age = ages.get(speaker, first_age)
        bare = Utterance(speaker, roles.get(speaker, ""), transcript, age, said)
        reason = screen(bare) if screen else ""
        words, fault = (
            ((), reason) if reason else _analysis(said, tiers.get(mor, ""), tiers.get(gra, ""), ud)
        )
        language = (
            (languages.get(speaker) or languages.get("", "")).replace(",", " ").partition(" ")[0]
        )
        switched_to = precode[1].lower() if (precode := _PRECODE.search(said)) else ""
        stray = sum(word.head is None for word in words) > 1 and _points_outside(tiers.get(gra, ""))
        yield Utterance(
            speaker,
            bare.role,
            transcript,
            age,
            said,
            words,
            fault,
            language.lower(),
            switched_to,
            stray_head=stray,
        )


def check(text: str, file: str) -> None:
    """Refuse what people take for a transcript by mistake."""
    start = text.lstrip()[:2000].lower()
    if start.startswith("<"):
        page = "<html" in start or "<!doctype html" in start
        kind = "a web page, perhaps a sign-in page" if page else "XML"
        raise InputError(f"this is {kind}, not CHAT; {ADVICE}", file)
    if not start:
        raise InputError("this file is empty", file)


def months(age: str) -> float | None:
    """CHAT's years;months.days, with 30 days to a month."""
    match = _AGE.match(age)
    if not match:
        return None
    years, whole_months, days = (int(part or 0) for part in match.groups())
    return round(12 * years + whole_months + days / 30, 2)


def unindented(text: str) -> str:
    """The text with every line that opens a tier at the margin."""
    return _INDENT.sub("\n", f"\n{text}")[1:]


def _tiers(text: str, file: str) -> Iterator[Tier]:
    first, label, content = 0, "", ""
    remedy = ""  # a damaged header cannot go on the ledger
    for number, line in enumerate(unindented(text).split("\n"), 1):
        if not line or line.isspace():
            continue
        if line[0] in "\t " and label:
            content = f"{content} {line.strip()}"
            continue
        if label:
            yield first, label, content
        if line[0] == "*":
            remedy = f"; {GO_ON}"
        label, colon, content = line.partition(":")
        if line[0] != "@" and not (line[0] in "*%" and colon):
            raise InputError(
                f"a CHAT line starts with @, *SPEAKER:, %tier: or a tab{remedy}", file, number
            )
        first, label, content = number, label.strip(), content.strip()
    if label:
        yield first, label, content


def _tagging(utterances: list[dict[str, str]]) -> tuple[str, str, bool]:
    """The two tiers to read throughout a file, and whether their tags are Universal Dependencies.

    Where a file has both pairs of tiers, %mor and %gra are read unless %umor and %ugra are more complete.
    """
    mor = [tiers["%mor"] for tiers in utterances if "%mor" in tiers]
    universal = sum(("%umor" in tiers) + ("%ugra" in tiers) for tiers in utterances)
    if universal > len(mor) + sum("%gra" in tiers for tiers in utterances):
        return "%umor", "%ugra", True
    text = " " + " ".join(mor[:_SAMPLE])
    ud, classic = (sum(text.count(f" {tag}") for tag in tags) for tags in (_ONLY_UD, _ONLY_CLASSIC))
    return "%mor", "%gra", ud > classic


def _analysis(said: str, mor: str, gra: str, ud: bool) -> tuple[tuple[Word, ...], str]:
    """The words, read from the tiers alone so that they need not align with the main line, and any fault."""
    if not mor:
        return (), UNTAGGED
    groups = [_group(group, ud) for group in mor.split()]
    items = [item for group in groups for item in group]
    words, fault = _linked(items, gra, _pauses(said, groups))
    spoken = _COMMENT.sub("", said)
    if ("xx" in spoken or "yy" in spoken or "www" in spoken) and _UNINTELLIGIBLE.search(spoken):
        return words, "unintelligible"
    if _BROKEN_OFF.search(spoken):
        return words, "broken off"
    return words, fault


def _pauses(said: str, groups: list[Group]) -> set[int]:
    """The items of %mor, counted from 1, that follow a comma or (if the two lines align) a pause."""
    if "(." not in said and all(group[0] for group in groups[:-1]):
        return set()
    pauses, starts, number = set(), [], 1
    for group in groups:
        if group[0] is None:
            pauses.add(number + 1)
        elif not group[0].tag.startswith("0"):
            starts.append(number)
        number += len(group)
    if "(." in said:
        if "[" in said:
            said = _COMMENT.sub("", _REPLACED.sub(r"\1", _RETRACED.sub("", said)))
        stretches = [len(_SPOKEN.findall(stretch)) for stretch in _PAUSE.split(said)]
        if sum(stretches) == len(starts):
            pauses.update(starts[n] for n in accumulate(stretches) if n < len(starts))
    return pauses


@lru_cache(maxsize=1 << 14)
def _group(group: str, ud: bool) -> Group:
    """A word of %mor and its clitics."""
    words = map(_item, re.split("[~$]", group))
    return tuple(word and word._replace(ud=ud) for word in words)


def _item(item: str) -> Word | None:
    """One item of %mor, such as `un#v|tie-PAST`; None for punctuation."""
    tag, bar, stem = item.partition("|")
    if not bar:
        return Word(item, item) if re.match(r"\w", item) else None
    tag = tag.rpartition("#")[2]
    if tag in _PUNCTUATION or (
        stem in _MARKS and not tag.startswith(("n", "prop"))
    ):  # n|cm is a length
        return None
    parts = [
        re.split("[-&]", part.rpartition("|")[2].partition("=")[0])
        for part in stem.split("+")
        if part
    ]
    if not parts:
        return Word(tag, "")
    return Word(tag, "+".join(part[0] for part in parts), tuple(parts[-1][1:]))


@lru_cache(maxsize=1 << 14)
def _link(link: str) -> tuple[int, tuple[int | None, str]] | None:
    """One item of %gra, as the word's number, and its head's number and relation."""
    if not (match := _LINK.search(link)):
        return None
    number, head, relation = match.groups()
    # Some releases give the root a head, so that heads form a cycle: trust the label.
    return int(number), (None if relation.endswith("ROOT") else int(head), relation)


def _points_outside(gra: str) -> bool:
    links = dict(filter(None, map(_link, gra.split())))
    return any(head and head not in links for head, _ in links.values())


def _linked(items: list[Word | None], gra: str, pauses: set[int]) -> tuple[tuple[Word, ...], str]:
    """The spoken words with their heads. %gra also counts punctuation and omitted words."""
    spoken = {n: word for n, word in enumerate(items, 1) if word and word.tag[:1] != "0"}
    links = dict(filter(None, map(_link, gra.split())))
    aligned = (
        len(links) <= len(items) and not any(items[len(links) :]) and spoken.keys() <= links.keys()
    )
    if not gra or not aligned:
        return tuple(spoken.values()), "%gra does not match %mor" if gra else "no %gra tier"
    index: dict[int | None, int] = {n: i for i, n in enumerate(spoken)}
    words = []
    for n, word in spoken.items():
        head, relation = links[n]
        words.append(
            Word(
                word.tag, word.lemma, word.features, index.get(head), relation, n in pauses, word.ud
            )
        )
    return tuple(words), ""
