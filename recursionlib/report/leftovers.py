"""Which files in an output folder are left over from a build with other settings.

The last line of the folder's report is a comment that gives each output a *stamp*: a hash of the
settings with which it was written.
"""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from recursionlib.outputs import located
from recursionlib.report.fingerprints import files_in, fingerprint
from recursionlib.report.notebooks import INPUTS

REPORT = Path("report.html")
_OUTPUTS = ("*.csv", "*.tex", "*.png", "*.pdf", "grammars/*.cfg")
_OPENING = "<!-- The settings of each output: "
_CLOSING = " -->\n"


def stamp_of(settings: Mapping[str, Any]) -> str:
    """Hash the notebooks' parameters, with the files of the corpus and of the base grammar."""
    numbers = {name: float(value) for name, value in settings.items() if name not in INPUTS}
    files = [file for name in INPUTS for file in files_in(located(settings[name]))]
    return fingerprint(sorted(numbers.items()), files)


def stamps_after(written: Iterable[Path], stamp: str, out: Path) -> dict[str, str]:
    """Give the stamp of each output that `out` will hold, once these files are written there."""
    earlier = _recorded(out / REPORT)
    kept = {name: earlier[name] for name in _outputs_in(out) if name in earlier}
    return kept | {path.as_posix(): stamp for path in written}


def stamped(report: Path, stamps: Mapping[str, str], folder: Path) -> Path:
    """Copy the report into `folder`, with the stamps as its last line."""
    comment = f"{_OPENING}{json.dumps(stamps, sort_keys=True)}{_CLOSING}"
    copy = folder / REPORT
    copy.write_bytes(report.read_bytes() + comment.encode())
    return copy


def leftovers(stamp: str, out: Path) -> list[Path]:
    """Name the tables, figures and grammars in `out` that its report does not give this stamp."""
    stamps = _recorded(out / REPORT)
    return [Path(name) for name in _outputs_in(out) if stamps.get(name) != stamp]


def _outputs_in(out: Path) -> list[str]:
    return [path.relative_to(out).as_posix() for kind in _OUTPUTS for path in out.glob(kind)]


def _recorded(report: Path) -> dict[str, str]:
    """The stamps in a report. There are none if it is absent, damaged or of an older release."""
    try:
        _, _, comment = report.read_text(encoding="utf-8").rpartition(_OPENING)
        return dict(json.loads(comment.removesuffix(_CLOSING)))
    except (OSError, ValueError):
        return {}
