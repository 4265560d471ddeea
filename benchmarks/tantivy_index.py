"""The peer of `semrel build`: tantivy on all cores, stemming and storing the text, with no positions.

python benchmarks/tantivy_index.py OUTPUT FILE.jsonl.zst...
"""

import sys
from pathlib import Path

import orjson
import tantivy
from xopen import xopen

output, *files = sys.argv[1:]
Path(output).mkdir()
schema = tantivy.SchemaBuilder()
schema.add_text_field("title", stored=True, tokenizer_name="raw")
schema.add_text_field("text", stored=True, tokenizer_name="en_stem", index_option="freq")
writer = tantivy.Index(schema.build(), path=output).writer(heap_size=1_000_000_000)
for file in files:
    with xopen(file, "rb", threads=0) as lines:
        for record in map(orjson.loads, lines):
            writer.add_document(tantivy.Document(title=record["title"], text=record["text"]))
writer.commit()
writer.wait_merging_threads()
