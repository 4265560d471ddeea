"""The commands evaluate and datasets."""

from pathlib import Path

import click

import semrel
from semrel.cli import output as out
from semrel.cli import parameters as shared


@click.command()
@click.argument("datasets", nargs=-1, required=True)
@shared.sources
@shared.measures
@shared.columns
@shared.encoding
@shared.output
@shared.json
def evaluate(
    datasets: tuple[str, ...],
    sources: tuple[str, ...],
    measures: tuple[str, ...],
    columns: list[str] | None,
    encoding: str | None,
    output: Path | None,
    json: bool,
) -> None:
    """Correlate measures with human ratings.

    DATASETS are names that `semrel datasets` lists, or files of two words and a rating.

    Example: semrel evaluate rg65 ws353 -m related -m lin
    """
    opened = [semrel.load(source) for source in sources]
    chosen = []
    for name in measures:
        # With several sources a measure runs on those that support it. If none does, the first says why.
        able = [source for source in opened if source.supports(name)]
        chosen += [source.measure(name) for source in able or opened[:1]]
    report = semrel.evaluate(chosen, datasets, columns=columns, encoding=encoding)
    if out.wants_json(json, output):
        out.write_json(report.to_dict(), output)
    else:
        header, *rows = report.table()
        out.write_table(header, rows, output)


@click.command()
@shared.json
def datasets(json: bool) -> None:
    """List the data sets known by name.

    Example: semrel datasets
    """
    from semrel.evaluation.datasets import DATASETS

    fields = ("language", "task", "pairs", "citation")
    records = [
        {"name": name, **{field: getattr(dataset, field) for field in fields}} for name, dataset in DATASETS.items()
    ]
    out.write_records(records, json)


COMMANDS = (evaluate, datasets)
