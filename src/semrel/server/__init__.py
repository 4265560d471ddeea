"""The HTTP API, and the explorer that uses it."""
