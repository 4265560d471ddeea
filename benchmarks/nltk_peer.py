"""NLTK on the very files that semrel reads, for benchmarks and tests."""

import nltk

from semrel.readers.lexicons.wndb import open_database


def nltk_wordnet(files, data):
    """Copy a database into the new NLTK data folder `data`, with the two files that Debian's package lacks."""
    lexnames = "".join(f"{number:02}\tfile{number}\t1\n" for number in range(45)).encode()
    folder = data
    for part in ("", "corpora", "wordnet"):  # NLTK reads only what no other account can write to
        folder /= part
        folder.mkdir(0o700)
    for name, content in {"lexnames": lexnames, "index.sense": b"", **open_database(files).files}.items():
        (folder / name).touch(0o600)
        (folder / name).write_bytes(content)
    nltk.data.path.insert(0, str(data))
    return nltk.corpus.wordnet
