"""The tables of docs/accuracy.md.

python benchmarks/accuracy.py DATA    # a folder with oracle/synset_pairs.tsv and corpora/enwiki-2015/
"""

import csv
import sys
import tempfile
from pathlib import Path

import numpy as np
from timing import heading, row

import semrel

DATASETS = ("mc30", "rg65", "ws353", "yp130", "men-test", "mturk771", "simlex999", "rare-words-test")
PRESETS = {"path": "Rad89", "lch": "LC98", "wup": "WuP94", "res": "Res95", "lin": "Lin98", "jcn": "JC97"}


def correlations(source, title):
    heading(title, *DATASETS)
    for name in source.measures():
        results = semrel.evaluate([source.measure(name)], DATASETS).results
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


if __name__ == "__main__":
    data = Path(sys.argv[1])
    correlations(semrel.load("wordnet"), "WordNet 3.0")
    with tempfile.TemporaryDirectory() as scratch:
        correlations(semrel.build([data / "corpora/enwiki-2015"], Path(scratch, "enwiki.kb")), "enwiki-2015")
    agreement(semrel.load("wordnet"), data / "oracle/synset_pairs.tsv")
