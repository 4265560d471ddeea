"""DEXTRACT: a data set of word pairs from a corpus."""
