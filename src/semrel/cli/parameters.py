"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

_MEASURE_HELP = "A measure or preset, with any options: lin:ic=semcor,pos=n."

Source = Annotated[str, Option("--source", "-s", help="A source's name, or a built folder.")]
Sources = Annotated[list[str] | None, Option("--source", "-s", help="A source; repeatable.", show_default="wordnet")]
Measure = Annotated[str, Option("--measure", "-m", help=_MEASURE_HELP)]
Measures = Annotated[
    list[str] | None, Option("--measure", "-m", help=f"{_MEASURE_HELP} Repeatable.", show_default="related")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this .csv, .tsv or .json file.")]
Encoding = Annotated[str | None, Option(help="The files' encoding, such as cp1252.", show_default="detected")]


def listed(text: str | None) -> list[str] | None:
    return None if text is None else [item.strip() for item in text.split(",")]
