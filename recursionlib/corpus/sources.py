"""The transcripts in a file, a folder or a ZIP, one at a time."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePath, PurePosixPath
from typing import NamedTuple

from recursionlib.corpus.chat import ADVICE
from recursionlib.errors import InputError
from recursionlib.files import decode, read_text


class Source(NamedTuple):
    """`transcript` names it in a corpus, `file` in an error."""

    text: str
    transcript: str
    file: str


def sources(path: Path) -> Iterator[Source]:
    if path.is_dir():
        names = [file.relative_to(path) for file in path.rglob("*") if not file.is_dir()]
        for name, transcript in _transcripts(list(names), path):
            yield Source(read_text(path / name), transcript, str(path / name))
    elif path.suffix.lower() == ".zip":
        yield from _zipped(path)
    else:
        yield Source(read_text(path), path.stem, str(path))


def _zipped(path: Path) -> Iterator[Source]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = {PurePosixPath(item.filename): item for item in archive.infolist() if not item.is_dir()}
            for name, transcript in _transcripts(list(members), path):
                file = f"{path}/{name}"
                yield Source(decode(archive.read(members[PurePosixPath(name)]), file), transcript, file)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        with path.open("rb") as stream:
            page = stream.read(200).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"<")
        cause = "this is a web page, perhaps a sign-in page, not a ZIP" if page else f"cannot be unzipped ({error})"
        raise InputError(f"{cause}; {ADVICE}", path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None


def _transcripts(names: list[PurePath], where: Path) -> list[tuple[PurePath, str]]:
    """The CHAT files among these, each named by its path below the folder that holds them all."""
    visible = [name for name in names if "__MACOSX" not in name.parts and not name.name.startswith("._")]
    found = sorted(name for name in visible if name.suffix.lower() == ".cha")
    if not found:
        xml = any(name.suffix.lower() == ".xml" for name in visible)
        raise InputError(f"holds {'XML, but ' if xml else ''}no .cha files; {ADVICE}", where)
    top = next(folder for folder in [*found[0].parents, PurePath()] if all(n.is_relative_to(folder) for n in found))
    return [(name, name.relative_to(top).with_suffix("").as_posix()) for name in found]
