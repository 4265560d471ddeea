"""The commands build, fetch, sources, measures and info."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import semrel
from semrel.cli import output as out
from semrel.cli.parameters import Encoding, Json


def build(
    inputs: Annotated[list[Path], Argument(help="Files or folders of documents, or WordNet's database files.")],
    output: Annotated[Path, Option("--output", "-o", help="The folder to write.")],
    format: Annotated[
        str | None, Option(help="jsonl, csv, parquet, lines, text or wndb.", show_default="detected")
    ] = None,
    text_field: Annotated[str | None, Option(help="The field or column with the text.")] = None,
    title_field: Annotated[str | None, Option(help="The field or column with the title.")] = None,
    encoding: Encoding = None,
    language: Annotated[str | None, Option(help="An ISO 639 code such as de.", show_default="detected")] = None,
    stem: Annotated[bool | None, Option(help="Use Snowball stems.", show_default="unless lemmatising")] = None,
    lemmatize: Annotated[bool | None, Option(help="Use dictionary forms.")] = None,
    stop_words: Annotated[
        str | None, Option(help="A file of words to leave out, or none.", show_default="the language's")
    ] = None,
    workers: Annotated[int | None, Option(min=1, help="Threads that split text.", show_default="cores - 1")] = None,
    json: Json = False,
) -> None:
    """Build a source from your own documents.

    Example: semrel build articles.jsonl -o articles.kb
    """
    source = semrel.build(
        inputs,
        output,
        format=format,
        text_field=text_field,
        title_field=title_field,
        encoding=encoding,
        language=language,
        stem=stem,
        lemmatize=lemmatize,
        stop_words=stop_words,
        workers=workers,
    )
    _summarize(source.info(), json)


def fetch(
    name: Annotated[str, Argument(help="A name from `semrel sources`.")],
    force: Annotated[bool, Option("--force", help="Build it again even if it is there.")] = False,
    json: Json = False,
) -> None:
    """Get a published source and build it.

    Example: semrel fetch wordnet31
    """
    _summarize(semrel.fetch(name, force=force).info(), json)


def info(
    source: Annotated[str, Argument(help="A source's name, or a built folder.")] = "wordnet",
    json: Json = False,
) -> None:
    """Show what a source holds and how it was built.

    Example: semrel info wordnet
    """
    _summarize(semrel.load(source).info(), json)


def _summarize(facts: dict[str, Any], json: bool) -> None:
    if json:
        out.write_json(facts)
        return
    steps = [step for step, used in (("lemmas", facts["lemmatize"]), ("stems", facts["stem"])) if used]
    rows = [
        ("source", facts["name"]),
        ("kind", ", ".join(facts[field] for field in ("kind", "title") if field in facts)),
        *(("input", f"{given['path']} (format {given['format']})") for given in facts["inputs"]),
        ("language", f"{facts['language']} (from {facts['language_from']})"),
        ("analysis", f"{' and '.join(steps) or 'whole words'}, {facts['stop_words']} stop words"),
        *((name, f"{count:,}") for name, count in facts["counts"].items()),
        ("measures", ", ".join(facts["measures"])),
        ("folder", f"{facts['path']} ({facts['bytes'] / 1e6:,.1f} MB)"),
    ]
    out.write_table(None, rows)


def sources(json: Json = False) -> None:
    """List the sources known by name.

    Example: semrel sources
    """
    from semrel.builder.catalogue import CATALOGUE

    out.write_records(
        [
            {
                "name": name,
                "status": "ready" if entry.is_built else "not fetched",
                "description": entry.description,
            }
            for name, entry in CATALOGUE.items()
        ],
        json,
    )


def measures(
    source: Annotated[str | None, Option("--source", "-s", help="List only what runs on this source.")] = None,
    json: Json = False,
) -> None:
    """List the measures, and the papers' presets with what they expand to. --json adds citations.

    Example: semrel measures -s wordnet
    """
    from semrel.measures.registry import MEASURES, PRESETS, parse

    opened = semrel.load(source) if source else None
    records = []
    for name in opened.measures() + opened.measures(presets=True) if opened else [*MEASURES, *PRESETS]:
        measure = MEASURES[parse(PRESETS.get(name, name))[0]]
        record = {"name": name, "needs": measure.needs}
        if opened:
            record["range"] = "" if name in PRESETS else "{:.4g} to {:.4g}".format(*opened.measure(name).range)
        record["description"] = f"= {PRESETS[name]}" if name in PRESETS else measure.summary
        record["options"] = "" if name in PRESETS else ", ".join(measure.accepts)
        records.append({**record, "citation": measure.citation} if json else record)
    out.write_records(records, json)
