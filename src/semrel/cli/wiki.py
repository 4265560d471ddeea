"""The command wiki."""

from pathlib import Path
from typing import Any

import click

import semrel
from semrel.cli import output as out
from semrel.cli import parameters as shared

_MOST_LISTED = 20

source = click.option("--source", "-s", required=True, help="A source built from a wiki.")
by_id = click.option("--id", "is_id", is_flag=True, help="Read TITLE as a page id.")


@click.group(no_args_is_help=False)
def wiki() -> None:
    """Show a wiki's pages, categories and statistics.

    Example: semrel wiki page Zuse -s dewiki.kb
    """


def _wanted(title: str, is_id: bool) -> str | int:
    if is_id and not title.isdecimal():
        raise semrel.UsageError(f"--id takes a page id, which is a number, not {title!r}")
    return int(title) if is_id else title


def _show(facts: dict[str, Any]) -> None:
    def cell(value: object) -> str:
        if not isinstance(value, list):
            return " ".join(str(value).split())
        more = len(value) - _MOST_LISTED
        return "; ".join(value[:_MOST_LISTED]) + (f"; and {more:,} more" if more > 0 else "")

    out.write_table(None, ([name.replace("_", " "), cell(value)] for name, value in facts.items() if value))


@wiki.command()
@click.argument("title")
@source
@by_id
@click.option("--text", "part", flag_value="text", help="Print only its plain text.")
@click.option("--wikitext", "part", flag_value="wikitext", help="Print only its wikitext, if the source keeps that.")
@shared.json
def page(title: str, source: str, is_id: bool, part: str | None, json: bool) -> None:
    """Show a page, through redirects.

    Example: semrel wiki page "Konrad Zuse" -s dewiki.kb
    """
    found = semrel.load(source).page(_wanted(title, is_id))
    if json:
        out.write_json({part: getattr(found, part)} if part else found.to_dict())
    elif part:
        out.show(getattr(found, part))
    else:
        facts = found.to_dict()
        _show({**facts, "text": None, "sections": [section["title"] for section in facts["sections"]]})


@wiki.command()
@click.argument("title")
@source
@by_id
@shared.json
def category(title: str, source: str, is_id: bool, json: bool) -> None:
    """Show a category.

    Example: semrel wiki category Informatiker -s dewiki.kb
    """
    opened = semrel.load(source)
    found, graph = opened.category(_wanted(title, is_id)), opened.category_graph
    facts = {**found.to_dict(), "path_to_root": [above.title for above in graph.path_to_root(found)]}
    out.write_json(facts) if json else _show(facts)


@wiki.command()
@source
@click.option("--sample", default=200, type=click.IntRange(1), help="Where paths start, in a large graph.")
@click.option("--seed", default=0, type=click.IntRange(0))
@shared.json
def stats(source: str, sample: int, seed: int, json: bool) -> None:
    """Show the statistics of the category graph.

    Example: semrel wiki stats -s dewiki.kb
    """
    graph = semrel.load(source).category_graph
    statistics = graph.statistics(sample, seed)
    facts = {"root": graph.root and graph.root.title, **statistics.to_dict()}
    if json:
        out.write_json(facts)
        return
    rows = [["root", facts["root"] or "none"]]
    for name, value in facts.items():
        if isinstance(value, int | float) and name not in ("sample", "seed"):
            note = f" ({'at least; ' if name == 'diameter' else ''}from a sample, seed {seed})"
            figure = f"{value:,}" if isinstance(value, int) else f"{value:.4g}"
            rows.append([name.replace("_", " "), figure + (note if name in statistics.sampled else "")])
    out.write_table(None, rows)


@wiki.command()
@source
@click.option("--output", "-o", type=shared.PATH, help="Write to this file.")
@click.option("--lead", is_flag=True, help="Only each first paragraph.")
@click.option("--disambiguation", is_flag=True, help="Disambiguation pages too.")
@click.option("--min-words", type=int)
@click.option("--min-inlinks", type=int)
@click.option("--min-outlinks", type=int)
def export(source: str, output: Path | None, lead: bool, disambiguation: bool, **bounds: int | None) -> None:
    """Write the articles' plain text as JSON Lines.

    Each line has an id, a title, a text and categories.

    Example: semrel wiki export -s dewiki.kb -o dewiki.jsonl
    """
    pages = semrel.load(source).pages(
        title=None, category=None, disambiguation=None if disambiguation else False, **bounds
    )
    records = (
        {
            "id": found.id,
            "title": found.title,
            "text": found.lead if lead else found.text,
            "categories": [category.title for category in found.categories],
        }
        for found in pages
    )
    out.write_json_lines(records, output)


COMMANDS = (wiki,)
