"""Whose speech is kept."""

import warnings

from recursionlib.errors import InputError, InputWarning

NOT_CHOSEN = "speaker not chosen"
CHILD = "spoken by a child"
NOT_ADULT = "speaker not known to be an adult"
CHILD_ROLES = {
    "Target_Child",
    "Child",
    "Brother",
    "Sister",
    "Sibling",
    "Cousin",
    "Playmate",
    "Boy",
    "Girl",
    "Teenager",
}
ADULT_ROLES = {
    *(
        "Mother",
        "Father",
        "Parent",
        "Grandmother",
        "Grandfather",
        "Grandparent",
        "Aunt",
        "Uncle",
        "Relative",
    ),
    *(
        "Adult",
        "Target_Adult",
        "Investigator",
        "Observer",
        "Visitor",
        "Family_Friend",
        "Housekeeper",
    ),
    *(
        "Caretaker",
        "Caregiver",
        "Babysitter",
        "Teacher",
        "Nurse",
        "Doctor",
        "Clinician",
        "Therapist",
    ),
}
ROLES = {  # CHILDES's, with those that do not tell a speaker's age
    *CHILD_ROLES,
    *ADULT_ROLES,
    *(
        "Unidentified",
        "Uncertain",
        "Other",
        "Participant",
        "Speaker",
        "Student",
        "Friend",
        "Partner",
        "Informant",
    ),
    *(
        "Subject",
        "Male",
        "Female",
        "Group",
        "Audience",
        "Narrator",
        "Media",
        "Environment",
        "Toy",
        "PlayRole",
        "Text",
    ),
}


class Speakers:
    """A choice of speakers, which remembers whom it has met so that a name that matches nobody is caught."""

    def __init__(self, names: tuple[str, ...] | None) -> None:
        self.names = names or ("adults",)
        self.presumed: set[tuple[str, str]] = (
            set()
        )  # codes and roles kept as adults in files with none of ROLES
        self._asked = names is not None
        self._unmatched = set(names or ()) - {"all"}
        self._faults: dict[tuple[str, str], str] = {}

    def fault(self, code: str, role: str) -> str:
        """The ledger line for this speaker, or "" if chosen."""
        if (code, role) not in self._faults:
            matched = {name for name in self.names if _matches(name, code, role)}
            self._unmatched -= matched
            adult_line = CHILD if role in CHILD_ROLES else NOT_ADULT
            self._faults[code, role] = (
                "" if matched else adult_line if self.names == ("adults",) else NOT_CHOSEN
            )
        return self._faults[code, role]

    def presumed_adult(self, code: str, role: str) -> bool:
        """Whether this speaker is chosen only so long as the file gives nobody one of CHILDES's roles."""
        if role in ROLES:
            return False
        named = (name for name in self.names if name != "adults")
        return "adults" in self.names and not any(_matches(name, code, role) for name in named)

    def check(self) -> None:
        if self._unmatched and self._faults:
            met = sorted(
                {
                    f"{code} ({role})" if code and role else code or role
                    for code, role in self._faults
                }
            )
            present = ", ".join(filter(None, met))
            raise InputError(
                f"no speaker matches {', '.join(sorted(self._unmatched))}; "
                + (f"the speakers are {present}" if present else "this source names no speakers")
                + '; to keep everyone, use speakers="all"'
            )
        if roles := ", ".join(sorted({role for _, role in self.presumed if role})):
            advice = 'name the roles to keep as speakers, or use speakers="all"'
            warnings.warn(
                f"the roles {roles} are not CHILDES's, so all speakers are kept; {advice}",
                InputWarning,
                4,
            )
        elif self._asked and (kept := ", ".join(sorted(code for code, _ in self.presumed if code))):
            advice = "to leave out the children, give the adults' codes as speakers"
            warnings.warn(
                f"no roles are given for {kept}, so all are kept as adults; {advice}",
                InputWarning,
                4,
            )


def _matches(name: str, code: str, role: str) -> bool:
    if name == "adults":
        return role in ADULT_ROLES or role not in ROLES
    if name == "child":
        return role == "Target_Child"
    return name == "all" or name.lower() in (code.lower(), role.lower())
