import pytest

from recursionlib.errors import InputError
from recursionlib.files import decode_lines, write_atomically


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("old")
    with pytest.raises(OSError):
        write_atomically({kept: b"new", kept / "below a file": b"new"})
    assert kept.read_text() == "old"
    assert list(tmp_path.iterdir()) == [kept]


def lines_in_blocks(data, size):
    blocks = [data[start : start + size] for start in range(0, len(data), size)]
    return [line for lines in decode_lines(blocks, "pond.txt") for line in lines]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_lines_are_the_same_wherever_the_blocks_end(encoding, line_end):
    lines = ["a b", "", "名 🦦 cafe\N{COMBINING ACUTE ACCENT}", "ot\N{SOFT HYPHEN}ter"] * 3
    data = (line_end.join(lines) + "\x1a").encode(encoding)
    for size in range(8, 44, 4):
        assert lines_in_blocks(data, size) == ["a b", "", "名 🦦 café", "otter"] * 3


@pytest.mark.filterwarnings("ignore:.*Windows-1252")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_block_that_is_not_ascii_settles_the_encoding(encoding):
    text = "det n v\n" * 5 + "café n\n"
    for size in range(40, 48):
        assert lines_in_blocks(text.encode(encoding), size) == text.split("\n")


@pytest.mark.parametrize("first", ["café", "cafe"])
@pytest.mark.parametrize("last", [b"\x81 n\nv\n", b"n \0\nv\n"])
def test_later_bytes_that_are_not_text_are_named_by_line(first, last):
    data = f"{first} n\r\n".encode() * 20 + last
    for size in range(16, 32):
        with pytest.raises(InputError, match=r"pond\.txt, line 21: .*save the file as UTF-8"):
            lines_in_blocks(data, size)


@pytest.mark.parametrize("last", [b"caf\xe9 n\n", b"caf\xc3"])
def test_utf_8_does_not_turn_into_another_encoding(last):
    with pytest.raises(InputError, match="line 21"):
        lines_in_blocks("café n\n".encode() * 20 + last, 16)
