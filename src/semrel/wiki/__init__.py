"""A wiki's pages, categories and category graph, as plain objects. docs/wikipedia-api.md describes them."""
