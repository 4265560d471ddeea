"""Small sources whose scores can be worked out by hand.

entity ─┬─ animal ─┬─ dog ── puppy         move ── run ── sprint
        │          ├─ mouse                think
        │          └─ cat                  hold ⇄ keep (a cycle)
        ├─ pet ─────── cat (a diamond)
        └─ artifact ─┬─ car ── Herbie (an instance)
                     └─ mouse (the device)
"""

import json
from collections import defaultdict

# name: (part of speech, lemmas, pointers, gloss)
SYNSETS = {
    "entity": ("n", "entity", "", "that which exists"),
    "animal": ("n", "animal beast", "@entity", "a living creature"),
    "pet": ("n", "pet", "@entity", "a creature kept for company"),
    "artifact": ("n", "artifact", "@entity", "a made object"),
    "dog": ("n", "dog domestic_dog", "@animal", 'an animal that barks; "the dog chased the cat"'),
    "cat": ("n", "cat", "@animal @pet", "a small animal that hunts a mouse"),
    "mouse": ("n", "mouse", "@animal", "a small rodent"),
    "device": ("n", "mouse", "@artifact", "a pointing device"),
    "car": ("n", "car Auto", "@artifact", "a vehicle that can move"),
    "puppy": ("n", "puppy", "@dog", "a young domestic dog"),
    "herbie": ("n", "Herbie", "*car", "a car in a film"),
    "move": ("v", "move", "", "change place"),
    "run": ("v", "run", "@move", 'move fast; "dogs run"'),
    "sprint": ("v", "sprint", "@run", "run very fast"),
    "think": ("v", "think", "", "use the mind"),
    "hold": ("v", "hold", "@keep", "keep in check"),
    "keep": ("v", "keep", "@hold", "hold back"),
    "good": ("a", "good", "!bad", "having worth"),
    "bad": ("a", "bad", "!good", "lacking worth"),
    "alone": ("r", "lonesomely", "", ""),
}
COUNTS = {"dog": 6, "cat": 3, "car": 1, "run": 4}
PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
DOCUMENTS = [
    "The cat chased the mouse, and the mouse ran.",
    "A dog chased the cat around the garden.",
    "Dogs and cats are pets. A dog barks; a dog runs.",
    "The car has four wheels and an engine.",
    "A bus is a big vehicle with wheels, driven like a car.",
    "Paris is a city. Cars and buses fill Paris.",
    "Gardens in the city have flowers.",
]


def write_wndb(folder, synsets=SYNSETS, counts=COUNTS):
    folder.mkdir(parents=True, exist_ok=True)
    offsets = {name: f"{number + 1:08}" for number, name in enumerate(synsets)}
    for pos, part in PARTS.items():
        data, index = ["  1 A licence line"], defaultdict(list)
        for name, (own_pos, lemmas, pointers, gloss) in synsets.items():
            if own_pos != pos:
                continue
            words = [f"{lemma} 0" for lemma in lemmas.split()]
            links = [f"{link[0].replace('*', '@i')} {offsets[link[1:]]} {pos} 0000" for link in pointers.split()]
            fields = [offsets[name], "03", pos, f"{len(words):02x}", *words, f"{len(links):03}", *links, "|", gloss]
            data.append(" ".join(fields))
            for lemma in lemmas.lower().split():
                index[lemma].append(offsets[name])
        entries = [f"{lemma} {pos} {len(own)} 0 {len(own)} 0 {' '.join(own)}" for lemma, own in sorted(index.items())]
        (folder / f"data.{part}").write_text("\n".join(data) + "\n")
        (folder / f"index.{part}").write_text("\n".join(entries) + "\n")
    (folder / "noun.exc").write_text("mice mouse\n")
    (folder / "verb.exc").write_text("ran run\n")
    keys = [f"{name}%{'nv'.index(synsets[name][0]) + 1}:03:00:: 1 {count}\n" for name, count in counts.items()]
    (folder / "cntlist.rev").write_text("".join(keys))
    return folder


def write_wiktionary(path):
    entries = [
        {"word": lemma.replace("_", " "), "lang_code": "en", "pos": PARTS[pos], "senses": [{"glosses": [gloss]}]}
        for pos, lemmas, _, gloss in SYNSETS.values()
        for lemma in lemmas.split()
    ]
    entries.append({**entries[0], "word": "mice", "senses": [{"form_of": [{"word": "mouse"}]}]})
    path.write_text("".join(json.dumps(entry) + "\n" for entry in entries))
    return path
