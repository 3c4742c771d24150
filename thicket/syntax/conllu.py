"""Parses to and from CoNLL-U."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..graph import Parse


def to_conllu(parse: Parse) -> str:
    lines = []
    for number, words in enumerate(parse.sentences, 1):
        lines += [
            f"# sent_id = {number}",
            f"# text = {' '.join(parse.quote(words.start, words.stop).split())}",
        ]
        for i in words:
            head = parse.heads[i] - words.start + 1 if parse.heads[i] >= 0 else 0
            misc = f"start_char={parse.starts[i]}|end_char={parse.ends[i]}"
            if i + 1 < words.stop and parse.ends[i] == parse.starts[i + 1]:
                misc = "SpaceAfter=No|" + misc
            form = " ".join(parse.forms[i].split())
            row = i - words.start + 1, form, parse.lemmas[i], parse.upos[i], parse.xpos[i], "_", head
            lines.append("\t".join(map(str, (*row, parse.deprels[i], "_", misc))))
        lines.append("")
    return "".join(f"{line}\n" for line in lines)


class Word(NamedTuple):
    form: str
    lemma: str
    upos: str
    xpos: str
    head: int
    deprel: str
    space_after: bool


def conllu_words(sentence: str) -> Iterator[Word]:
    """The syntactic words of one sentence, so that "don't" is two words with no space between them."""
    token_end, token_space = 0, True
    for line in sentence.split("\n"):
        if line.startswith("#"):
            continue
        index, form, lemma, upos, xpos, _, head, deprel, _, misc = line.split("\t")
        space = "SpaceAfter=No" not in misc
        if "-" in index:
            token_end, token_space = int(index.split("-")[1]), space
        elif "." not in index:
            if int(index) <= token_end:
                space = token_space and int(index) == token_end
            yield Word(form, lemma, upos, xpos, int(head), deprel, space)


def from_conllu(document: str) -> Parse:
    """Gold trees as one `Parse`. Its text is rebuilt from the words, with a blank line between paragraphs."""
    text, sentences = "", []
    columns: list[tuple[int, int, str, str, str, int, str]] = []
    for block in document.strip().split("\n\n"):
        if text and "# newpar" in block:
            text = text.rstrip() + "\n\n"
        first = len(columns)
        for form, lemma, upos, xpos, head, deprel, space in conllu_words(block):
            governor = first + head - 1 if head else -1
            columns.append((len(text), len(text) + len(form), lemma.lower(), upos, xpos, governor, deprel))
            text += form + " " * space
        sentences.append(range(first, len(columns)))
    starts, ends, lemmas, coarse, fine, heads, deprels = zip(*columns, strict=True)
    return Parse(text.rstrip(), starts, ends, lemmas, coarse, fine, heads, deprels, tuple(sentences))


def conllu_documents(path: Path) -> Iterator[str]:
    """A treebank's documents, each with its comments. A file with no `# newdoc` is one document."""
    first, *others = path.read_text(encoding="utf-8").split("\n# newdoc")
    if "\t" in first:
        yield first
    yield from ("# newdoc" + document for document in others)
