"""The commands evaluate and datasets."""

from typing import Annotated

from typer import Argument, Option

import semrel
from semrel.cli import output as out
from semrel.cli.parameters import Encoding, Json, Measures, Output, Sources, listed


def evaluate(
    datasets: Annotated[list[str], Argument(help="Names from `semrel datasets`, or files of two words and a rating.")],
    sources: Sources = None,
    measures: Measures = None,
    columns: Annotated[str | None, Option(help="A file's word and rating columns, by name or number: 1,2,4.")] = None,
    encoding: Encoding = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """Correlate measures with human ratings.

    Example: semrel evaluate rg65 ws353 -m related -m lin
    """
    opened = [semrel.load(source) for source in sources or ["wordnet"]]
    chosen = []
    for name in measures or ["related"]:
        # With several sources a measure runs on those that support it. If none does, the first says why.
        able = [source for source in opened if source.supports(name)]
        chosen += [source.measure(name) for source in able or opened[:1]]
    report = semrel.evaluate(chosen, datasets, columns=listed(columns), encoding=encoding)
    if out.wants_json(json, output):
        out.write_json(report.to_dict(), output)
    else:
        header, *rows = report.table()
        out.write_table(header, rows, output)


def datasets(json: Json = False) -> None:
    """List the data sets known by name.

    Example: semrel datasets
    """
    from semrel.evaluation.datasets import DATASETS

    fields = ("language", "task", "pairs", "citation")
    records = [
        {"name": name, **{field: getattr(dataset, field) for field in fields}} for name, dataset in DATASETS.items()
    ]
    out.write_records(records, json)
