"""The tables of docs/accuracy.md.

python benchmarks/accuracy.py DATA    # a folder with oracle/, lexicons/ and corpora/enwiki-2015/
"""

import csv
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr
from timing import heading, row

import semrel

DATASETS = ("mc30", "rg65", "ws353", "yp130", "men-test", "mturk771", "simlex999", "rare-words-test")
PRESETS = {"path": "Rad89", "lch": "LC98", "wup": "WuP94", "res": "Res95", "lin": "Lin98", "jcn": "JC97"}


def correlations(source, title, datasets=DATASETS, measures=None):
    heading(title, *datasets)
    for name in measures or source.measures():
        results = semrel.evaluate([source.measure(name)], datasets).results
        row(
            f"`{name}`", *(f"{r.spearman:.3f}" + (f" ({r.coverage:.0%})" if r.coverage < 0.99 else "") for r in results)
        )


def agreement(wordnet, path):
    with path.open() as file:
        rows = [line for line in csv.DictReader(file, delimiter="\t") if line["wps1"] != line["wps2"]]
    heading("Measure", "Preset", "Pairs", "Tolerance", "Agreement")
    for name, preset in PRESETS.items():
        ours = wordnet.measure(preset).scores([(line["wps1"], line["wps2"]) for line in rows])
        theirs = np.array([float(line[f"wns_{name}"]) for line in rows])
        is_ic = name in ("res", "lin", "jcn")
        close = (abs(ours - theirs) <= (0.005 * theirs if is_ic else 1e-6))[theirs != 0]
        row(f"`{name}`", preset, f"{len(close):,}", "0.5%" if is_ic else "1e-6", f"{close.mean():.1%}")


def rank_agreement(wordnet, path, column, preset):
    """Spearman's correlation with a column of WordNet::Similarity's scores, and the number of pairs."""
    with path.open() as file:
        rows = [line for line in csv.DictReader(file, delimiter="\t") if line[column] != "NA"]
    measures = {pos: wordnet.measure(preset, pos=pos) for pos in "nv"}
    ours = [measures[line["pos"]].score(line["word1"], line["word2"]) for line in rows]
    return spearmanr(np.nan_to_num(ours), [float(line[column]) for line in rows]).statistic, len(rows)


if __name__ == "__main__":
    data, wordnet = Path(sys.argv[1]), semrel.load("wordnet")
    lexicons = data / "lexicons"
    correlations(wordnet, "WordNet 3.0")
    with tempfile.TemporaryDirectory() as scratch:

        def built(*inputs, **options):
            return semrel.build(inputs, Path(scratch, "source.kb"), **options)

        correlations(built(data / "corpora/enwiki-2015"), "enwiki-2015")
        correlations(built(lexicons / "english-wordnet-2024.xml.gz"), "Open English WordNet", measures=["related"])
        correlations(built(lexicons / "enwiktionary-glosses.jsonl.zst"), "Wiktionary", measures=["related", "path"])
        correlations(built(lexicons / "roget-1911.txt.gz"), "Roget", measures=["related", "JS03"])
        thesaurus = Path(os.environ["SEMREL_TEST_MYTHES"], "th_de_DE_v2.dat")
        german = built(thesaurus, lexicons / "dewiktionary-glosses.jsonl.zst", language="de")
        correlations(german, "German", ("gur65", "gur350", "zg222"), ["related", "walk", "esa", "gloss-vector"])
    agreement(wordnet, data / "oracle/synset_pairs.tsv")
    heading("Its measure", "Preset", "Word pairs", "Spearman")
    for column, preset in (("hso", "HSO98"), ("lesk", "BP02"), ("vector", "PP06")):
        correlation, pairs = rank_agreement(wordnet, data / "oracle/words_wns.tsv", column, preset)
        row(f"`{column}`", preset, pairs, f"{correlation:.3f}")
