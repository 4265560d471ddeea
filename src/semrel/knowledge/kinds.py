"""The kinds of source."""

from semrel.knowledge.knowledge import Knowledge
from semrel.knowledge.lexicon_knowledge import LexiconKnowledge
from semrel.knowledge.wiki_knowledge import WikiKnowledge
from semrel.store.opening import Store

_KINDS = {"corpus": Knowledge, "lexicon": LexiconKnowledge, "wikipedia": WikiKnowledge}


def knowledge_of(store: Store, name: str) -> Knowledge:
    return _KINDS[store.manifest["kind"]](store, name)
