import io
import subprocess
import sys

import pytest

from recursionlib.plumbing.errors import InputError, InputWarning
from recursionlib.plumbing.files import decode, write_atomically

pytestmark = pytest.mark.filterwarnings("error")
LONG = 20_000  # lines, which are more than are decoded at a time


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("old")
    with pytest.raises(OSError):
        write_atomically({kept: b"new", kept / "below a file": b"new"})
    assert kept.read_text() == "old"
    assert list(tmp_path.iterdir()) == [kept]


def lines_of(data):
    return "".join(decode(io.BytesIO(data), "pond.txt")).split("\n")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("times", [1, LONG])
def test_lines_are_the_same_however_they_are_saved(encoding, line_end, times):
    lines = ["a b", "", "名 🦦 cafe\N{COMBINING ACUTE ACCENT}", "ot\N{SOFT HYPHEN}ter"] * times
    data = (line_end.join(lines) + "\x1a").encode(encoding)
    assert lines_of(data) == ["a b", "", "名 🦦 café", "otter"] * times


@pytest.mark.parametrize("above", [0, LONG])
def test_windows_1252_is_read_and_named_once(above):
    text = "det n v\n" * above + "café “n”\n" * LONG
    with pytest.warns(InputWarning, match=r"pond\.txt: .*Windows-1252") as caught:
        assert lines_of(text.encode("cp1252")) == text.split("\n")
    assert len(caught) == 1


@pytest.mark.parametrize("first", ["café", "cafe"])
@pytest.mark.parametrize("last", [b"\x81 n\nv\n", b"n \0\nv\n"])
def test_later_bytes_that_are_not_text_are_named_by_line(first, last):
    with pytest.raises(InputError, match=rf"pond\.txt, line {LONG + 1}: .*UTF-8"):
        lines_of(f"{first} n\r\n".encode() * LONG + last)


@pytest.mark.parametrize("utf_8", ["café n\n", "S → n\n", "\N{BYTE ORDER MARK}n\n"])
@pytest.mark.parametrize("between", [0, LONG])
def test_utf_8_beside_another_encoding_is_refused_at_the_other(utf_8, between):
    filler = b"det n\n" * between
    with pytest.raises(InputError, match=f"line {between + 2}: .*not UTF-8"):
        lines_of(utf_8.encode() + filler + b"caf\xe9 n\n")
    with pytest.raises(InputError, match=r"line 1: .*not UTF-8"):
        lines_of(b"caf\xe9 n\n" + filler + utf_8.encode())


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["det n\n", "dét n\n"])
def test_utf_16_without_its_mark_is_refused(encoding, text):
    with pytest.raises(InputError, match="byte-order mark"):
        lines_of(text.encode(encoding))


def test_reading_utf_8_does_not_wait_for_bs4(tmp_path):
    (tmp_path / "t.txt").write_text("名詞 動詞\n" * LONG, encoding="utf-8")
    program = "import sys, recursionlib as rl; rl.load_corpus('t.txt'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert "recursionlib.plumbing.files" in loaded.split()
    assert "bs4" not in loaded.split()
