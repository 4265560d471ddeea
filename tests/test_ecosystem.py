"""Data frames, notebooks, scikit-learn, pickling, the shell, and measures of your own."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import click
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks
from tiny import DOCUMENTS

import semrel
from semrel.cli import command

LEFT, RIGHT, EXPECTED = ["dog", None, "puppy"], ["cat", "cat", "dog"], [1 / 3, np.nan, 0.5]


@pytest.mark.parametrize(
    "column",
    [
        lambda own: np.array(own, object),
        lambda own: np.ma.masked_equal([word or "-" for word in own], "-"),
        lambda own: pd.Series(own, index=[7, 3, 5]),
        lambda own: pd.Series(own, dtype="string"),
        lambda own: pd.Series(own, dtype="category"),
        lambda own: pd.DataFrame({"word": own}),
        pl.Series,
        lambda own: pl.Series(own, dtype=pl.Categorical),
        lambda own: pa.chunked_array([own]),
    ],
)
def test_columns_go_in_as_they_are(tiny, column):
    path = tiny.measure("path")
    assert path.scores(column(LEFT), column(RIGHT)) == pytest.approx(EXPECTED, nan_ok=True)
    assert path.matrix(column(LEFT), column(RIGHT)).diagonal() == pytest.approx(EXPECTED, nan_ok=True)
    assert path.nearest("cat", among=column(LEFT)) == [("dog", 1 / 3), ("puppy", 1 / 4)]


@pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table, lambda own: np.array([*own.values()]).T])
def test_a_table_of_two_columns_is_pairs(tiny, table):
    assert tiny.measure("path").scores(table({"a": LEFT, "b": RIGHT})) == pytest.approx(EXPECTED, nan_ok=True)
    with pytest.raises(semrel.UsageError, match="two columns, not 3"):
        tiny.measure("path").scores(table({"a": LEFT, "b": RIGHT, "c": RIGHT}))


def test_reports_become_frames_and_explanations_render(tiny, tmp_path):
    (tmp_path / "rated.csv").write_text("dog,puppy,4\ndog,cat,3\ndog,car,1\n")
    report = semrel.evaluate([tiny.measure("path")], [tmp_path / "rated.csv"])
    assert [*report.to_pandas()["spearman"], *report.to_polars()["spearman"]] == pytest.approx([1, 1])
    shown = tiny.measure().explain("<b>dog</b>", "cat")._repr_html_()
    assert ("&lt;b&gt;dog" in shown, "<b>dog" in shown) == (True, False)


def test_completions(tiny, corpus, wiki, combined):
    assert tiny.complete("PU") == ["puppy"]
    assert corpus.complete("c", 1) == ["cat"]
    assert "Domestic dog" in wiki.complete("domestic ")
    assert {"puppy", "Paris"} <= set(combined.complete("p", 20))
    assert tiny.complete("") == tiny.complete("zz") == []


@pytest.mark.parametrize(("source", "measure"), [("corpus", "esa"), ("dictionary", "walk"), ("wiki", "walk")])
def test_concept_vectors_have_the_measures_cosine(request, source, measure):
    source, texts = request.getfixturevalue(source), ["dog", "cat and dog", "xqzv", None]
    vectorizer = semrel.ConceptVectorizer(source, measure, top=None)
    vectors, names = vectorizer.fit_transform(texts), vectorizer.get_feature_names_out()
    assert (vectors @ vectors.T).toarray() == pytest.approx(
        np.nan_to_num(source.measure(measure).matrix(texts)), abs=1e-5
    )
    assert len(set(names)) == vectors.shape[1]
    assert (
        names[vectors[0].multiply(vectors[1]).argmax()] == source.measure(measure).explain(*texts[:2]).shared[0].concept
    )
    assert vectorizer.set_params(top=1).fit_transform(texts).getnnz(axis=1).tolist() == [1, 1, 0, 0]


def test_scikit_learns_checks_and_a_pipeline(corpus):
    """`check_estimator` itself passes over what takes only strings, so these are its checks that need no numbers."""
    vectorizer = semrel.ConceptVectorizer(str(corpus.path))
    for name in (
        "estimator_cloneable", "estimator_repr", "estimator_tags_renamed", "valid_tag_types", "mixin_order",
        "no_attributes_set_in_init", "do_not_raise_errors_in_init_or_set_params", "parameters_default_constructible",
        "get_params_invariance", "set_params", "transformers_unfitted",
    ):  # fmt: skip
        getattr(estimator_checks, f"check_{name}")("ConceptVectorizer", vectorizer)
    pipeline = make_pipeline(vectorizer, LogisticRegression()).fit(DOCUMENTS[1:5], ["pets", "pets", "cars", "cars"])
    assert pickle.loads(pickle.dumps(pipeline)).predict(["barks", "engine"]).tolist() == ["pets", "cars"]


@pytest.mark.parametrize("source", ["tiny", "corpus", "wiki", "combined", "wordnet", "model"])
def test_sources_and_measures_pickle_by_reference(request, source):
    source = request.getfixturevalue(source)
    assert pickle.loads(pickle.dumps(source)).info() == source.info()
    for name in source.measures() if source.name != "wordnet" else ["Lin98", "esa:sample=0.5,pos=nv"]:
        measure = source.measure(name)
        copy = pickle.loads(pickled := pickle.dumps(measure))
        assert (copy.label, len(pickled) < 2000) == (measure.label, True)
        assert copy.score("dog", "cat") == pytest.approx(measure.score("dog", "cat"), nan_ok=True)


def test_other_processes_get_the_same_source_or_an_error(corpus_of, monkeypatch):
    from joblib import Parallel, delayed

    source = corpus_of(DOCUMENTS)
    monkeypatch.chdir(source.path.parent)
    measure = semrel.load(source.path.name).measure("nrd", prior=1)
    monkeypatch.chdir("/")
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(measure.score, "cat", "dog").result() == measure.score("cat", "dog")
    assert Parallel(2)([delayed(measure.score)("cat", "dog")]) == [measure.score("cat", "dog")]
    semrel.build([source.path.with_name("documents.txt")], source.path, language="en", stem=False)
    with pytest.raises(semrel.SourceError, match="built again"):
        pickle.loads(pickle.dumps(measure))


def test_every_command_has_an_example():
    commands = [command]
    for own in commands:
        commands += own.commands.values() if isinstance(own, click.Group) else ()
        assert "Example: " in own.help, own.name


def test_the_shell_completes_measures(cli):
    assert "_SEMREL_COMPLETE=bash_complete" in cli("completion", "bash")
    asked = {"_SEMREL_COMPLETE": "bash_complete", "COMP_WORDS": "semrel score -m gl", "COMP_CWORD": "3"}
    assert subprocess.check_output([sys.executable, "-m", "semrel"], env=os.environ | asked) == b"plain,gloss-vector\n"


def test_a_missing_extra_is_named(monkeypatch, cli_error):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert 'needs uvicorn: run `pip install ".[serve]"`' in cli_error("serve")


def test_what_is_built_in_cannot_be_replaced():
    with pytest.raises(semrel.UsageError, match="already"):
        semrel.add_measure(type("Mine", (semrel.PairMeasure,), {"name": "lin"}))
    with pytest.raises(semrel.UsageError, match="already"):
        semrel.add_reader("csv", print)
