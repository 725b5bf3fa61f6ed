"""From files, lists and DataFrames to a `Corpus`.

    loading.py    `load_corpus`, the way in; `paths.py` tells file names from sentences
    values.py     lists, mappings of counts and DataFrames
    rows.py       the rows of any table, with `columns.py` for its names and `cells.py`

The rest loads with `builder.py`, when there is a file to read or an option to apply:

    sources.py    finds the files, in `folders.py` and `archives.py`, and their `formats.py`
    chat.py, conllu.py, brackets.py, tagged_words.py, piraha.py, tables.py   one for each format
    headers.py, headerless.py   the two rules for a table: with a header, and without one
    stream.py     the formats' utterances, of which `speakers.py` and `copies.py` say what counts
    tagging.py    from an utterance's words to tags, with a user's mapping in `tags.py`
    english/      from tagged English to the paper's categories
    options.py    the user's choices
"""
