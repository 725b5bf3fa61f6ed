"""Who is an adult, which child it is, and whose speech is kept."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from recursionlib.plumbing.errors import InputError
from recursionlib.plumbing.files import warn
from recursionlib.plumbing.prose import first_few

# Ledger lines.
NOT_CHOSEN = "speaker not chosen"
CHILD = "spoken by a child"
NOT_ADULT = "speaker not known to be an adult"

# The roles that CHILDES gives its speakers.
_YOUNG_KIN = {"Brother", "Sister", "Sibling", "Cousin"}  # children, unless an age says otherwise
CHILD_ROLES = {"Target_Child", "Child", "Playmate", "Boy", "Girl", "Teenager", *_YOUNG_KIN}
ADULT_ROLES = {
    "Mother", "Father", "Parent", "Grandmother", "Grandfather", "Grandparent", "Aunt", "Uncle",
    "Relative", "Adult", "Target_Adult", "Investigator", "Observer", "Visitor", "Family_Friend",
    "Housekeeper", "Caretaker", "Caregiver", "Babysitter", "Teacher", "Nurse", "Doctor",
    "Clinician", "Therapist",
}  # fmt: skip
_ROLES_OF_ANY_AGE = {
    "Unidentified", "Uncertain", "Other", "Participant", "Speaker", "Student", "Friend", "Partner",
    "Informant", "Subject", "Male", "Female", "Group", "Audience", "Narrator", "Media",
    "Environment", "Toy", "PlayRole", "Text",
}  # fmt: skip
ROLES = CHILD_ROLES | ADULT_ROLES | _ROLES_OF_ANY_AGE
# What a code or a role stands for, in any letter case.
_ROLE_NAMED = {role.lower(): role for role in CHILD_ROLES | ADULT_ROLES} | {
    "chi": "Target_Child", "bro": "Brother", "sis": "Sister", "sib": "Sibling", "mot": "Mother",
    "fat": "Father", "inv": "Investigator",
}  # fmt: skip
_COMING_OF_AGE = 18 * 12  # months
_NAMED_FOR_AN_AGE = re.compile(r"[01]\d[01]\d[0-3]\d")  # 020304.cha, at 2;03.04


class Speaker(NamedTuple):
    """A speaker as a source describes one: by a code such as MOT, a role and an age in months."""

    code: str
    role: str
    age: float | None = None

    def __str__(self) -> str:
        return f"{self.code} ({self.role})" if self.code and self.role else self.code or self.role


@cache
def role_of(speaker: Speaker) -> str:
    """The role as CHILDES spells it. Where none is given, a code such as CHI may stand for one."""
    name = (speaker.role or speaker.code).lower().replace(" ", "_").rstrip("_0123456789")
    return _ROLE_NAMED.get(name, speaker.role)


@cache
def generation(speaker: Speaker) -> str:
    """Tell "child" from "adult": by the role if that settles it, or else by the speaker's age."""
    role = role_of(speaker)
    if role in ADULT_ROLES:
        return "adult"
    if speaker.age is not None and role not in CHILD_ROLES - _YOUNG_KIN:
        return "adult" if speaker.age >= _COMING_OF_AGE else "child"
    return "child" if role in CHILD_ROLES else "unknown"


def is_studied(speaker: Speaker, has_roles: bool) -> bool:
    """Whether this is the child who is studied. Among CHILDES's roles, Child is any other."""
    return role_of(speaker) == "Target_Child" or (role_of(speaker) == "Child" and not has_roles)


def child_of_folder(file: str) -> str:
    """Name an unnamed child after the transcript's folder, if that folder is surely one child's.

    It is so if the file is named for an age or after the folder, as in Adam/020304 or Adam/adam01.
    Other corpora have a file for each child, in folders such as Mother and Father.
    """
    path = Path(file).absolute()
    folder = path.parent.name
    is_named_after = path.name.lower().startswith(folder.lower())
    return folder if is_named_after or _NAMED_FOR_AN_AGE.match(path.name) else ""


class Speakers:
    """A choice of speakers. It remembers whom it has met, to catch a choice that goes wrong."""

    def __init__(self, names: tuple[str, ...] | None) -> None:
        self._names = names or ("adults",)
        self._is_default = names is None
        self._met: Counter[tuple[Speaker, bool]] = Counter()  # with whether the file has roles
        self._file = ""
        self._has_roles = False

    def open(self, file: str, first_speakers: Iterable[Speaker]) -> None:
        """Begin a file. If it gives nobody one of CHILDES's roles, anyone may be an adult."""
        self._file = file
        self._has_roles = any(speaker.role in ROLES for speaker in first_speakers)

    def fault(self, speaker: Speaker) -> str:
        """Count an utterance of this speaker's, and give its ledger line, or "" if it is chosen."""
        if speaker.role in ROLES and not self._has_roles and "adults" in self._names:
            raise InputError(
                f"{speaker} has a role, but no speaker at the top of the file has one, so who is "
                'an adult is not known; give each a role, or use speakers="all" (--speakers all)',
                self._file,
            )
        self._met[speaker, self._has_roles] += 1
        return _fault(self._names, speaker, self._has_roles)

    def check(self, where: str) -> None:
        """Once all is read, refuse a choice that cannot be what was meant."""
        everyone = ", ".join(sorted({str(speaker) for speaker, _ in self._met} - {""}))
        for name in self._names:
            is_matched = any(_matches(name, *key) for key in self._met)
            if self._met and not is_matched and not self._is_default:
                met = f"the speakers are {everyone or 'not named'}"
                cause = (
                    f'no speaker matches {name}; {met}; to keep everyone, use speakers="all" '
                    "(--speakers all)"
                )
                raise InputError(cause, where)

        said: Counter[str] = Counter()
        for key, utterances in self._met.items():
            said[_fault(self._names, *key)] += utterances
        unknown = [key for key in self._met if _fault(self._names, *key) == NOT_ADULT]
        lacks_subjects = any(
            speaker.role in ("Participant", "Subject", "Informant") for speaker, _ in unknown
        )
        if self._is_default and (said[NOT_ADULT] > said[""] or lacks_subjects):
            raise InputError(
                "speakers of unknown age may be those who are studied here; the speakers are "
                f'{everyone}; name those to keep as speakers, or use speakers="all" '
                "(--speakers all)",
                where,
            )
        self._warn_of_presumed_adults(where)

    def _warn_of_presumed_adults(self, where: str) -> None:
        kept = [speaker for speaker, has_roles in self._met if not has_roles]
        presumed = [speaker for speaker in kept if generation(speaker) == "unknown"]
        # Most treebanks give no roles and are of adults, so by default that needs no warning.
        doubtful = {
            one.role or one.code for one in presumed if one.role or not self._is_default
        } - {""}
        if doubtful and "adults" in self._names:
            warn(
                f"{where}: {first_few(sorted(doubtful), 5)} have none of CHILDES's roles, and are "
                "kept as adults; to leave any out, name the others as speakers"
            )


@cache
def _fault(names: tuple[str, ...], speaker: Speaker, has_roles: bool) -> str:
    if any(_matches(name, speaker, has_roles) for name in names):
        return ""
    if names != ("adults",):
        return NOT_CHOSEN
    return CHILD if generation(speaker) == "child" else NOT_ADULT


def _matches(name: str, speaker: Speaker, has_roles: bool) -> bool:
    if name == "adults":
        is_presumed = generation(speaker) == "unknown" and not has_roles
        return generation(speaker) == "adult" or is_presumed
    if name == "child":
        return is_studied(speaker, has_roles)
    own_names = (speaker.code, speaker.role, role_of(speaker), "all")
    return name.lower() in map(str.lower, own_names)
