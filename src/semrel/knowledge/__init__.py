"""What a source is, apart from any file format: concepts, a lexicon, a taxonomy, texts and their index."""
