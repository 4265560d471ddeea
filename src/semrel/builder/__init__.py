"""From records to a stored source, and the sources that semrel can fetch by name."""
