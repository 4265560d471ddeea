"""Measures and the papers' presets, by name."""

import re
from collections.abc import Mapping

from semrel.errors import UsageError, choices
from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.wiki_knowledge import WikiKnowledge
from semrel.measures.base import Measure
from semrel.measures.esa import ExplicitSemanticAnalysis
from semrel.measures.information import JiangConrath, Lin, Resnik
from semrel.measures.paths import LeacockChodorow, Path
from semrel.measures.related import Related
from semrel.measures.relevance import NormalizedGoogleDistance, NormalizedRelevanceDistance
from semrel.measures.walk import Walk
from semrel.measures.wiki_related import WikiRelated
from semrel.measures.wiki_walk import WikiWalk
from semrel.measures.wlm import WikipediaLinkMeasure
from semrel.measures.wup import WuPalmer

MEASURES: dict[str, type[Measure]] = {
    measure.name: measure
    for measure in (
        Related,
        Path,
        LeacockChodorow,
        WuPalmer,
        Resnik,
        Lin,
        JiangConrath,
        ExplicitSemanticAnalysis,
        NormalizedRelevanceDistance,
        NormalizedGoogleDistance,
        WikipediaLinkMeasure,
        Walk,
    )
}
_ON_A_WIKI: dict[str, type[Measure]] = {**MEASURES, "related": WikiRelated, "walk": WikiWalk}

# The labels of Zesch and Gurevych (2010) and of Schaefer and others (2014), with the settings that they ran.
PRESETS = {
    "Rad89": "path:lemmatize=always",
    "LC98": "lch:lemmatize=always",
    "WuP94": "wup:lemmatize=always",
    "Res95": "res:ic=semcor,smoothing=0,lemmatize=always",
    "Lin98": "lin:ic=semcor,smoothing=0,lemmatize=always",
    "JC97": "jcn:ic=semcor,smoothing=0,form=inverse,lemmatize=always",
    "ZG07": "esa:text=gloss,lemmatize=always",
    "GM07": "esa:text=full,min_words=100",
    "GM07first": "esa:text=lead",
    "NRD": "nrd",
    "NGD": "ngd",
    "NWD": "ngd",
}
_WIKI_PRESETS = {
    **PRESETS,
    "Rad89": "path:relations=all,categories=all",
    "LC98": "lch:relations=all,categories=all",
    "WuP94": "wup:categories=all",
    "Res95": "res:categories=all",
    "Lin98": "lin:categories=all",
    "JC97": "jcn:categories=all",
    "GM07": "esa:text=full,min_words=100,min_inlinks=6,min_outlinks=6",
}
_NEEDS = {"taxonomy": "a taxonomy", "graph": "a graph", "links": "links between articles"}
_LABELS = {label.lower(): label for label in (*PRESETS, *MEASURES)}


def parse(specification: str) -> tuple[str, dict[str, object]]:
    """The name and options of `lin:ic=semcor,pos=n`."""
    name, _, listed = specification.partition(":")
    options: dict[str, object] = {}
    for setting in filter(str.strip, re.split(r",(?=[^,=]*=|\s*$)", listed)):
        option, is_set, value = map(str.strip, setting.partition("="))
        if not is_set:
            raise UsageError(f"write the option {setting!r} as name=value, as in lin:ic=semcor,pos=n")
        options[option.lower().replace("-", "_")] = value
    return name.strip(), options


def expansion(label: str, knowledge: Knowledge | None) -> str:
    """What a preset stands for on a source, or on WordNet. A measure's name stands for itself."""
    if not isinstance(knowledge, WikiKnowledge):
        return PRESETS.get(label, label)
    # The paper cut its searches short on the English Wikipedia only.
    is_cut = label in ("Rad89", "LC98") and knowledge.analyzer.language == "en"
    return _WIKI_PRESETS.get(label, label) + (",max_edges=5" if is_cut else "")


def measure_class(name: str, knowledge: Knowledge | None) -> type[Measure]:
    return (_ON_A_WIKI if isinstance(knowledge, WikiKnowledge) else MEASURES)[name]


def _expand(specification: str, knowledge: Knowledge) -> tuple[str, str, dict[str, object]]:
    """The measure's or preset's label, the measure's name, and the options."""
    if not isinstance(specification, str):
        raise UsageError(f"a measure's name is a string such as 'lin', not {specification!r}")
    written, given = parse(specification)
    label = written if written in PRESETS else _LABELS.get(written.lower())
    if label is None:
        raise UsageError(f"unknown measure {written!r}: {choices(written, [*MEASURES, *PRESETS])}")
    name, preset = parse(expansion(label, knowledge))
    return label, name, preset | given


def _lacking(specification: str, knowledge: Knowledge) -> str | None:
    _, name, options = _expand(specification, knowledge)
    if MEASURES[name].needs not in knowledge.offers:
        return _NEEDS[MEASURES[name].needs]
    view = str(options.get("text", knowledge.views[0])).lower()
    return None if view in knowledge.views else f"the text view {view!r}"


def runs_on(specification: str, knowledge: Knowledge) -> bool:
    return _lacking(specification, knowledge) is None


def create(knowledge: Knowledge, specification: str, options: Mapping[str, object]) -> Measure:
    label, name, settings = _expand(specification, knowledge)
    if lacking := _lacking(specification, knowledge):
        supported = ", ".join(other for other in MEASURES if runs_on(other, knowledge))
        raise UsageError(
            f"{label} needs {lacking}, which {knowledge.name} lacks; it supports {supported}"
            f" (text views: {', '.join(knowledge.views)})"
        )
    measure = measure_class(name, knowledge)(knowledge, {**settings, **options})
    if label.lower() == specification.lower() and not options:
        measure.label = label
    return measure
