"""The on-disk form of a source: mapped arrays and a manifest. docs/store.md describes it."""
