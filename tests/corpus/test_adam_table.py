from recursionlib.corpus import load_corpus
from recursionlib.corpus.english.chain import CATEGORIES


def test_the_bundled_table_accounts_for_every_utterance():
    adam = load_corpus("adam")
    assert adam.utterances == 73_431
    assert {tag for sentence in adam for tag in sentence} == set(CATEGORIES)
    assert len({row.transcript for row in adam.occurrences}) == 55
    assert all(24 < row.age < 66 for row in adam.occurrences)
    assert "Brown (1973)" in adam.credit
    assert adam.licence == "CC BY-NC-SA 3.0"


def test_the_bundled_table_is_what_the_code_derives(shared):
    folder = shared / "corpora" / "brown-2017" / "Adam"
    derived, bundled = load_corpus(folder), load_corpus("adam")
    assert list(derived.ledger.items()) == list(bundled.ledger.items())
    assert derived.occurrences == bundled.occurrences
    assert derived.utterances == sum(
        file.read_bytes().count(b"\n*") for file in folder.glob("*.cha")
    )
