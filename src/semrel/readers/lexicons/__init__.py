"""Wordnets, dictionaries, thesauri and taxonomies. Each format yields the same `LexiconRecords`."""
