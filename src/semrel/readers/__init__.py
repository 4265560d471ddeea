"""One module per input format. Each yields the plain records of `records`."""
