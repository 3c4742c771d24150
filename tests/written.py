"""Parses written out by hand, so that the core is tested without a model."""

from thicket.graph import Parse

UPOS_OF = {
    "NNP": "PROPN", "NN": "NOUN", "VB": "VERB", "MD": "AUX", "JJ": "ADJ", "RB": "ADV", "WRB": "ADV",
    "PRP": "PRON", "WP": "PRON", "WDT": "PRON", "EX": "PRON", "DT": "DET", "IN": "ADP", "RP": "ADP",
    "CC": "CCONJ", "CD": "NUM", "TO": "PART", "POS": "PART", "UH": "INTJ",
}  # fmt: skip


def written_parse(*sentences):
    """Each word is `form/XPOS/head/deprel`, or `form=lemma/...`. Heads count from 1; the root has 0."""
    text, rows, spans = "", [], []
    for sentence in sentences:
        first = len(rows)
        for word in sentence.split():
            spelling, xpos, head, deprel = word.rsplit("/", 3)
            form, _, lemma = spelling.partition("=")
            upos = next((tag for prefix, tag in UPOS_OF.items() if xpos.startswith(prefix)), "PUNCT")
            if deprel.startswith(("aux", "cop")):
                upos = "AUX"
            governor = first + int(head) - 1 if int(head) else -1
            rows.append(
                (len(text), len(text) + len(form), (lemma or form).lower(), upos, xpos, governor, deprel)
            )
            text += form + " "
        spans.append(range(first, len(rows)))
    return Parse(text.rstrip(), *zip(*rows, strict=True), tuple(spans))
