"""A small file in each lexicon format, written from the format's description."""

import json

LMF = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource>
  <Lexicon id="en" label="English" language="en" version="1">
    <LexicalEntry id="en-animal"><Lemma writtenForm="animal" partOfSpeech="n"/>
      <Sense id="en-animal-1" synset="en-1"/></LexicalEntry>
    <LexicalEntry id="en-hound"><Lemma writtenForm="hound" partOfSpeech="n"/>
      <Sense id="en-hound-1" synset="en-2"/></LexicalEntry>
    <LexicalEntry id="en-dog"><Lemma writtenForm="dog" partOfSpeech="n"/>
      <Sense id="en-dog-1" synset="en-2"><Count>7</Count></Sense></LexicalEntry>
    <LexicalEntry id="en-mouse"><Lemma writtenForm="mouse" partOfSpeech="n"/><Form writtenForm="mice"/>
      <Sense id="en-mouse-1" synset="en-3"><SenseRelation relType="also" target="en-none"/></Sense></LexicalEntry>
    <LexicalEntry id="en-chat"><Lemma writtenForm="chat" partOfSpeech="n"/>
      <Sense id="en-chat-1" synset="en-5"/></LexicalEntry>
    <Synset id="en-1" ili="i1" partOfSpeech="n"><Definition>a living creature</Definition>
      <SynsetRelation relType="hyponym" target="en-4"/></Synset>
    <Synset id="en-2" ili="i2" partOfSpeech="n" members="en-dog-1 en-hound-1">
      <Definition>an animal that
        barks &amp; bites</Definition>
      <SynsetRelation relType="hypernym" target="en-1"/><Example>the dog ran</Example></Synset>
    <Synset id="en-3" ili="i3" partOfSpeech="n"><SynsetRelation relType="hypernym" target="en-1"/></Synset>
    <Synset id="en-4" ili="i4" partOfSpeech="n"/>
    <Synset id="en-5" ili="in" partOfSpeech="n"><Definition>a talk</Definition></Synset>
  </Lexicon>
</LexicalResource>
"""
# It has no relations of its own, and no word for `animal`.
BORROWING_LMF = """<LexicalResource><Lexicon id="fr" label="French" language="fr" version="1">
  <Requires id="en" version="1"/>
  <LexicalEntry id="fr-chien"><Lemma writtenForm="chien" partOfSpeech="n"/><Sense id="c" synset="fr-2"/></LexicalEntry>
  <LexicalEntry id="fr-chat"><Lemma writtenForm="chat" partOfSpeech="n"/><Sense id="d" synset="fr-4"/></LexicalEntry>
  <LexicalEntry id="fr-truc"><Lemma writtenForm="truc" partOfSpeech="n"/><Sense id="e" synset="fr-9"/></LexicalEntry>
  <Synset id="fr-2" ili="i2" partOfSpeech="n"/><Synset id="fr-4" ili="i4" partOfSpeech="n"/>
  <Synset id="fr-9" ili="in" partOfSpeech="n"/>
</Lexicon></LexicalResource>
"""
MYTHES = """UTF-8
bär|1
-|Bär|Meister Petz (ugs.)|Tier (Oberbegriff)|Kreatur (Oberbegriff)
meister petz|1
-|Bär|Meister Petz (ugs.)|Tier (Oberbegriff)|Kreatur (Oberbegriff)
tier|1
-|Tier|Kreatur
kreatur|1
-|Tier|Kreatur
hund|1
-|Hund|Köter (derb)|Tier (Oberbegriff)|Kreatur (Oberbegriff)
köter|1
-|Hund|Köter (derb)|Tier (Oberbegriff)|Kreatur (Oberbegriff)
straße|1
-|Straße|Weg
weg|1
-|Straße|Weg
haus|1
-|Haus|Gebäude
schule|1
-|Schule|Penne (ugs.)
essen|2
-|Essen|Mahlzeit
-|essen|speisen
"""
ROGET = """ROGET'S THESAURUS

CLASS I
WORDS EXPRESSING SPACE

SECTION I.
MOTION

1. MOTION IN GENERAL

1. Vehicle -- N. vehicle, conveyance; carriage &c 2, coach [Fr.];
wagon.
     bicycle, tricycle.
V. drive, ride.

2. Ship -- N. ship, sailing
vessel.

SECTION II.
FORM

3. Angularity -- N. angle, corner.
"""
OBO = r"""format-version: 1.2

[Term]
id: X:1
name: animal

[Term]
id: X:2
alt_id: X:20
name: dog ! a comment
def: "An animal that says \"woof\"." [ref:1]
synonym: "hound" EXACT []
synonym: "carnivore" BROAD []
is_a: X:1 {source="a"} ! animal

[Term]
id: X:3
name: mouse
is_a: X:1
is_a: Y:9

[Term]
id: X:4
name: unicorn
is_obsolete: true

[Typedef]
id: part_of
name: part of
"""
SKOS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix : <http://example.org/> .
:animal a skos:Concept ; skos:prefLabel "animal"@en, "Tier"@de ; skos:narrower :mouse .
:dog a skos:Concept ; skos:prefLabel "dog"@en, "Hund"@de ; skos:altLabel "hound"@en ;
    skos:definition "An animal that barks."@en ; skos:broader :animal .
:mouse a skos:Concept ; skos:prefLabel "mouse"@en .
"""
TABLE = """id,parent,label,synonyms,definition
1,,animal,,A living creature
2,1,dog,hound|cur,"An animal that barks, and bites"
3,1,mouse,,A small animal
"""
WIKTIONARY = "".join(
    json.dumps({"lang_code": "en", "pos": "noun", **entry}) + "\n"
    for entry in [
        {"word": "animal", "senses": [{"glosses": ["A brute."]}, {"glosses": ["A living creature."]}]},
        {"word": "dog", "senses": [{"glosses": ["An animal that barks."], "hypernyms": [{"word": "creature"}]}]},
        {"word": "creature", "senses": [{"glosses": ["A being."]}], "hyponyms": [{"word": "mouse"}, {"word": "elf"}]},
        {"word": "mouse", "senses": [{"glosses": ["A small animal."]}], "forms": [{"form": "meece", "tags": []}]},
        {"word": "mice", "senses": [{"glosses": ["plural of mouse"], "form_of": [{"word": "mouse"}]}]},
        {"title": "Dog", "redirect": "dog"},
    ]
)
FILES = {
    "wordnet.xml": LMF,
    "th_de_DE.dat": MYTHES,
    "roget.txt": ROGET,
    "terms.obo": OBO,
    "terms.ttl": SKOS,
    "terms.csv": TABLE,
    "entries.jsonl": WIKTIONARY,
}


def _unit(number, form, sense=1, artificial="no", more=""):
    flags = f'source="core" namedEntity="no" artificial="{artificial}" styleMarking="no"'
    return f'<lexUnit id="l{number}" sense="{sense}" {flags}><orthForm>{form}</orthForm>{more}</lexUnit>'


def write_germanet(folder):
    """GNROOT > Tier > (an artificial node) > Delfin, Hund; GNROOT > bellen; GNROOT > groß, klein."""
    synsets = {
        ("nomen", "Tops"): {"s51001": _unit(1, "GNROOT", artificial="yes")},
        ("nomen", "Tier"): {
            "s2": _unit(2, "Tier") + "<paraphrase>ein Lebewesen</paraphrase>",
            "s3": _unit(3, "höheres Tier", artificial="yes"),
            "s4": _unit(4, "Delfin", more="<orthVar>Delphin</orthVar>"),
            "s5": _unit(5, "Hund", 2) + _unit(6, "Schuft"),
            "s6": _unit(7, "Hund", more="<example><text>Der Hund bellt.</text></example>") + _unit(8, "Köter"),
            "s7": _unit(9, "Pfote"),
        },
        ("verben", "Perzeption"): {"s8": _unit(10, "bellen")},
        ("adj", "Ort"): {"s9": _unit(11, "groß"), "s10": _unit(12, "klein")},
    }
    parents = {"s2": "s51001", "s3": "s2", "s4": "s3", "s5": "s51001", "s6": "s3", "s7": "s51001"}
    parents |= dict.fromkeys(("s8", "s9", "s10"), "s51001")
    relations = [
        *(
            f'<con_rel name="has_hypernym" from="{child}" to="{parent}" dir="revert" inv="has_hyponym"/>'
            for child, parent in parents.items()
        ),
        '<con_rel name="has_component_meronym" from="s6" to="s7" dir="revert" inv="has_component_holonym"/>',
        '<lex_rel name="has_antonym" from="l11" to="l12" dir="both"/>',
    ]
    paraphrase = '<wiktionaryParaphrase lexUnitId="l7" wiktionaryId="w1" wiktionarySenseId="1" edited="no"'
    contents = {
        "gn_relations.xml": ("relations", relations),
        "wiktionaryParaphrases-nomen.xml": ("wiktionaryParaphrases", [f'{paraphrase} wiktionarySense="ein Tier"/>']),
    }
    for (category, field), listed in synsets.items():
        start = f'category="{category}" class="{field}"'
        elements = [f'<synset id="{name}" {start}>{units}</synset>' for name, units in listed.items()]
        contents[f"{category}.{field}.xml"] = "synsets", elements
    folder.mkdir()
    for name, (root, elements) in contents.items():
        lines = ['<?xml version="1.0" encoding="UTF-8"?>', f"<{root}>", *elements, f"</{root}>"]
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    return folder
