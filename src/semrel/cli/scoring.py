"""The commands score, matrix, nearest and explain."""

from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import semrel
from semrel.cli import output as out
from semrel.cli.parameters import Encoding, Json, Measure, Measures, Output, Source, listed
from semrel.errors import UsageError

if TYPE_CHECKING:
    from semrel.readers.tables import PairTable

_INPUT_HELP = "A word, a sense such as dog.n.01, or a text in quotes."


def score(
    words: Annotated[list[str] | None, Argument(metavar="LEFT RIGHT", help=_INPUT_HELP, show_default=False)] = None,
    source: Source = "wordnet",
    measures: Measures = None,
    pairs: Annotated[Path | None, Option(help="Score each row of this table; - is standard input.")] = None,
    columns: Annotated[str | None, Option(help="The table's two word columns, by name or number: 2,3.")] = None,
    header: Annotated[bool | None, Option(help="Whether the table has a header.", show_default="detected")] = None,
    encoding: Encoding = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """Score two inputs, or every pair in a file.

    Example: semrel score car wheel -m lin
    """
    if len(words or ()) != (0 if pairs else 2):
        raise UsageError("give two inputs, with quotes around a phrase or text, or else --pairs FILE")
    if columns is not None and len(listed(columns) or ()) != 2:
        raise UsageError("--columns takes the two word columns, as in --columns 1,2")
    table = None
    if pairs:
        from semrel.readers.tables import read_pairs

        table = read_pairs(pairs, listed(columns), header, encoding)
    opened = semrel.load(source)
    chosen = [opened.measure(name) for name in measures or ["related"]]
    if table:
        _score_table(table, chosen, output, out.wants_json(json, output))
        return
    left, right = words or []
    scores = {measure.label: measure.score(left, right) for measure in chosen}
    if out.wants_json(json, output):
        fields = (
            {"measure": chosen[0].label, "score": scores[chosen[0].label]} if len(chosen) == 1 else {"scores": scores}
        )
        out.write_json({"left": left, "right": right, "source": opened.name, **fields}, output)
    elif len(chosen) == 1 and output is None:
        print(out.number(scores[chosen[0].label]))
    else:
        out.write_table(
            ["measure", "score"], ([name, out.table_numbers(output)(value)] for name, value in scores.items()), output
        )


def _score_table(table: "PairTable", measures: "list[semrel.Measure]", output: Path | None, json: bool) -> None:
    left, right = table.column(table.left), table.column(table.right)
    scores = [measure.scores(left, right).tolist() for measure in measures]
    labels = [measure.label for measure in measures]
    # Rows are padded to one width. Separators that trail every row make no column.
    width = max(table.left, table.right) + 1
    for cells in chain([table.header or []], (cells for _, cells in table.rows)):
        while len(cells) > width and any(cells[width:]):
            width += 1
    padding = [""] * width
    rows = (cells if len(cells) == width else (cells + padding)[:width] for _, cells in table.rows)
    header = table.header and (table.header + padding)[:width]
    if json:
        unnamed = {table.left: "left", table.right: "right"}
        names = _distinct(
            [name or unnamed.get(at, f"column {at + 1}") for at, name in enumerate(header or padding)] + labels
        )
        records = [dict(zip(names, [*cells, *added], strict=True)) for cells, *added in zip(rows, *scores, strict=True)]
        out.write_json(records, output)
        return
    scored = (
        cells + added
        for cells, *added in zip(rows, *(map(out.table_numbers(output), column) for column in scores), strict=True)
    )
    out.write_table(header and header + labels, scored, output, ";" if table.delimiter == ";" else ",")


def _distinct(names: list[str]) -> list[str]:
    """JSON keys, of which a repeated one would lose a column."""
    return [f"{name} ({names[:at].count(name) + 1})" if name in names[:at] else name for at, name in enumerate(names)]


def matrix(
    words: Annotated[list[str] | None, Argument(help="The rows.", show_default=False)] = None,
    rows: Annotated[Path | None, Option(help="A file with a row's word or text on each line.")] = None,
    columns: Annotated[Path | None, Option(help="The same for the columns.", show_default="the rows")] = None,
    source: Source = "wordnet",
    measure: Measure = "related",
    encoding: Encoding = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """Score every row with every column.

    Example: semrel matrix car bus bicycle
    """
    if bool(words) == bool(rows):
        raise UsageError("give either words or --rows FILE")
    if words and len(words) == 1 and not columns and Path(words[0]).suffix and Path(words[0]).is_file():
        rows = Path(words[0])  # a matrix of one file's name with itself is never what is meant
    down = _word_list(rows, encoding) or words or []
    across = _word_list(columns, encoding) or down
    scores = semrel.load(source).measure(measure).matrix(down, across)
    if out.wants_json(json, output):
        out.write_json({"rows": down, "columns": across, "scores": scores.tolist()}, output)
    else:
        lines = (
            [word, *map(out.table_numbers(output), line.tolist())] for word, line in zip(down, scores, strict=True)
        )
        out.write_table(["", *across], lines, output)


def nearest(
    query: Annotated[str, Argument(help=_INPUT_HELP)],
    k: Annotated[int, Option("-k", "--k", min=0, help="How many to list.")] = 10,
    among: Annotated[Path | None, Option(help="Rank the lines of this file, not the source's words.")] = None,
    source: Source = "wordnet",
    measure: Measure = "related",
    encoding: Encoding = None,
    output: Output = None,
    json: Json = False,
) -> None:
    """List the most related words.

    Example: semrel nearest coffee -k 5
    """
    candidates = _word_list(among, encoding)
    chosen = semrel.load(source).measure(measure)
    found = chosen.nearest(query, k, candidates)
    if not found and (reason := chosen.explain(query, query).reason):
        raise UsageError(reason)
    if out.wants_json(json, output):
        out.write_json([{"word": word, "score": value} for word, value in found], output)
    else:
        out.write_table(["word", "score"], ([word, out.table_numbers(output)(value)] for word, value in found), output)


def explain(
    left: Annotated[str, Argument(help=_INPUT_HELP)],
    right: Annotated[str, Argument(help="The same.")],
    source: Source = "wordnet",
    measure: Measure = "related",
    json: Json = False,
) -> None:
    """Show the senses, path or shared concepts behind a score.

    Example: semrel explain car bus -m wup
    """
    explanation = semrel.load(source).measure(measure).explain(left, right)
    if json:
        out.write_json(explanation.to_dict())
    else:
        out.show(str(explanation))


def _word_list(path: Path | None, encoding: str | None) -> list[str] | None:
    from semrel.readers.tables import read_words

    return read_words(path, encoding) if path else None
