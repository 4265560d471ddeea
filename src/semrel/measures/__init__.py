"""The measures, one module per family. They see a source's knowledge and no file format."""
