"""From transcripts to a corpus: each utterance becomes a token or goes on one line of the ledger."""

from collections import Counter
from pathlib import Path

from recursionlib.corpus import chat, mapping
from recursionlib.corpus.corpus import Corpus, Occurrence, Sentence
from recursionlib.corpus.sources import sources
from recursionlib.corpus.utterance import Utterance
from recursionlib.errors import InputError

CHILD = "spoken by a child"
NOT_ADULT = "speaker not known to be an adult"
CHILD_ROLES = {"Target_Child", "Child", "Brother", "Sister", "Sibling", "Cousin", "Playmate", "Boy", "Girl", "Teenager"}
ADULT_ROLES = {
    *("Mother", "Father", "Parent", "Grandmother", "Grandfather", "Grandparent", "Aunt", "Uncle", "Relative"),
    *("Adult", "Target_Adult", "Investigator", "Observer", "Visitor", "Family_Friend", "Housekeeper"),
    *("Caretaker", "Caregiver", "Babysitter", "Teacher", "Nurse", "Doctor", "Clinician", "Therapist"),
}


def not_adult(utterance: Utterance) -> str:
    """The ledger line for a speaker whose role, in this transcript, is not an adult's."""
    if utterance.role in ADULT_ROLES:
        return ""
    return CHILD if utterance.role in CHILD_ROLES else NOT_ADULT


def read(path: Path) -> Corpus:
    """The adults' speech in a CHAT file, a folder or a ZIP."""
    counts: Counter[tuple[Sentence, str, float | None]] = Counter()
    ledger: Counter[str] = Counter()
    for source in sources(path):
        for utterance in chat.read(*source, screen=not_adult):
            sentence, reason = ((), utterance.fault) if utterance.fault else mapping.categorize(utterance.words)
            if reason:
                ledger[reason] += 1
            else:
                counts[sentence, utterance.transcript, utterance.age] += 1
    ledger = Counter(dict(sorted(ledger.items(), key=lambda line: (-line[1], line[0]))))
    _check(counts.total(), ledger, path)
    name = path.resolve().name if path.is_dir() else path.stem
    return Corpus(name, tuple(Occurrence(*key, count) for key, count in counts.items()), ledger)


def _check(tokens: int, ledger: Counter[str], path: Path) -> None:
    """Refuse transcripts that could not be understood, rather than return what little survives."""
    unknown = [line for line in ledger if line.startswith(mapping.UNKNOWN_TAG)]
    if sum(ledger[line] for line in unknown) > tokens:
        raise InputError(f"most utterances do not have classic %mor tags ({', '.join(unknown[:3])})", path)
    if tokens:
        return
    if not ledger:
        raise InputError(f"there are no utterances here; {chat.ADVICE}", path)
    lines = ", ".join(f"{reason}: {count}" for reason, count in ledger.items())
    if set(ledger) - {CHILD, NOT_ADULT} == {chat.UNTAGGED}:
        raise InputError(f"nothing is tagged ({lines}); use transcripts with %mor and %gra tiers", path)
    raise InputError(f"no utterance is left ({lines})", path)
