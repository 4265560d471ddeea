"""Text analysis: tokens, stems, lemmas and stop words."""
