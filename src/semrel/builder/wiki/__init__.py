"""From a wiki's pages and tables to a source."""
