"""Whose speech is kept."""

import warnings

from recursionlib.errors import InputError, InputWarning

# Ledger lines.
NOT_CHOSEN = "speaker not chosen"
CHILD = "spoken by a child"
NOT_ADULT = "speaker not known to be an adult"

# The roles that CHILDES gives its speakers.
CHILD_ROLES = {
    "Target_Child", "Child", "Brother", "Sister", "Sibling", "Cousin", "Playmate", "Boy", "Girl",
    "Teenager",
}  # fmt: skip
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


class Speakers:
    """A choice of speakers. It remembers whom it has met, to catch a name that matches nobody.

    A speaker is a code, such as MOT, and a role, such as Mother. `presumed` has those who were
    kept as adults only because their file gives nobody one of CHILDES's roles.
    """

    def __init__(self, names: tuple[str, ...] | None) -> None:
        self.names = names or ("adults",)
        self.presumed: set[tuple[str, str]] = set()
        self._is_default = names is None
        self._unmatched = set(names or ()) - {"all"}
        self._faults: dict[tuple[str, str], str] = {}  # of each speaker met

    def fault(self, code: str, role: str) -> str:
        """The ledger line for this speaker, or "" if chosen."""
        if (code, role) not in self._faults:
            self._faults[code, role] = self._meet(code, role)
        return self._faults[code, role]

    def _meet(self, code: str, role: str) -> str:
        """Tick off the names that a new speaker matches, and return the speaker's fault."""
        matched = {name for name in self.names if _matches(name, code, role)}
        self._unmatched -= matched
        if matched:
            return ""
        if self.names != ("adults",):
            return NOT_CHOSEN
        return CHILD if role in CHILD_ROLES else NOT_ADULT

    def presumed_adult(self, code: str, role: str) -> bool:
        """Whether this speaker is chosen only so long as the file gives nobody a known role."""
        if role in ROLES or "adults" not in self.names:
            return False
        return not any(_matches(name, code, role) for name in self.names if name != "adults")

    def check(self) -> None:
        """Once all is read, refuse a name that matched nobody, and warn of presumed adults."""
        if doubt := self.doubt():
            warnings.warn(doubt, InputWarning, stacklevel=4)  # the caller of load_corpus

    def doubt(self) -> str:
        """Like `check`, but return the warning, or "" if there is none."""
        if self._unmatched and self._faults:
            unmatched = ", ".join(sorted(self._unmatched))
            raise InputError(
                f"no speaker matches {unmatched}; {self._who_was_met()}; "
                'to keep everyone, use speakers="all"'
            )
        roles = ", ".join(sorted({role for _, role in self.presumed if role}))
        codes = ", ".join(sorted(code for code, _ in self.presumed if code))
        if roles:
            return (
                f"the roles {roles} are not CHILDES's, so all speakers are kept; "
                'name the roles to keep as speakers, or use speakers="all"'
            )
        if codes and not self._is_default:
            return (
                f"no roles are given for {codes}, so all are kept as adults; "
                "to leave out the children, give the adults' codes as speakers"
            )
        return ""

    def _who_was_met(self) -> str:
        met = set()
        for code, role in self._faults:
            if code and role:
                met.add(f"{code} ({role})")
            elif code or role:
                met.add(code or role)
        if not met:
            return "this source names no speakers"
        return f"the speakers are {', '.join(sorted(met))}"


def _matches(name: str, code: str, role: str) -> bool:
    if name == "adults":
        return role in ADULT_ROLES or role not in ROLES
    if name == "child":
        return role == "Target_Child"
    return name == "all" or name.lower() in (code.lower(), role.lower())
