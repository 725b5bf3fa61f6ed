import pytest

from recursionlib.files import write_atomically


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    kept = tmp_path / "kept.txt"
    kept.write_text("old")
    with pytest.raises(OSError):
        write_atomically({kept: b"new", kept / "below a file": b"new"})
    assert kept.read_text() == "old"
    assert list(tmp_path.iterdir()) == [kept]
