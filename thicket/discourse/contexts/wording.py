"""Turning a context's words into a readable line, with its pronouns resolved."""

from collections.abc import Sequence

from ...graph import Arc, ArcKind
from ...syntax.clause_rules import Tree

Words = tuple[int, ...]

_PRONOUNS = frozenset("he him his she her hers it its they them their theirs".split())
_PREMODIFIERS = frozenset({"det", "amod", "compound", "nummod", "nmod"})
_PAIRS = {"(": ")", "[": "]", "{": "}", "“": "”", "``": "''", '"': '"'}
_STOPS = ",;:.!?…-–—"


def noun_phrase(tree: Tree, noun: int) -> range:
    """The noun with the modifiers before it and the rest of its name."""
    children = tree.parse.children[noun]
    before = [tree.first[child] for child in children if tree.relations[child] in _PREMODIFIERS]
    after = [child for child in children if tree.relations[child] in ("flat", "nummod")]
    return range(min([noun, *before]), max([noun, *after]) + 1)


class Wording:
    """Words the contexts of one text."""

    def __init__(self, tree: Tree, arcs: Sequence[Arc]) -> None:
        self.tree, self.parse = tree, tree.parse
        self.antecedents: dict[int, int] = {}
        for arc in sorted(arc for arc in arcs if arc.kind == ArcKind.COREFERENCE):
            if self.parse.forms[arc.source].lower() in _PRONOUNS:
                target = self.antecedents.get(arc.target, arc.target)
                if self.parse.upos[target] in ("NOUN", "PROPN", "NUM"):
                    self.antecedents[arc.source] = target

    def context(self, described: Words, said: Words, apposed: bool) -> tuple[Words, str]:
        """The words and the text of `said`, after the noun phrase that it is said of, if any."""
        described, said = self._tidy(described), self._tidy(said)
        joint = ", " if apposed else " "
        if described and said[1:] and not apposed:
            opener = self.parse.forms[said[0]].lower()
            if opener == "whose":
                said, joint = said[1:], "'s "
            elif opener in ("who", "which", "that") and self.tree.relations[said[0]] == "nsubj":
                said = said[1:]
        present = {*described, *said}
        if described and self.parse.upos[described[-1]] == "PROPN":
            # In "Ada, famous for her maps", the name outweighs an antecedent from further away.
            possessives = (word for word in said if self.parse.forms[word] in ("his", "her"))
            present.update(self.antecedents.get(word, word) for word in possessives)
        halves = [self._resolve(words, present) for words in (described, said) if words]
        return tuple(word for words, _ in halves for word in words), joint.join(text for _, text in halves)

    def _tidy(self, words: Words) -> Words:
        """Without the punctuation and coordinators that cutting has left dangling."""
        forms = self.parse.forms
        present, unpaired = set(words), set()
        opened: list[int] = []
        for position, word in enumerate(words):
            if opened and _PAIRS[forms[words[opened[-1]]]] == forms[word]:
                if (opener := opened.pop()) == position - 1:
                    unpaired |= {words[opener], word}
            elif forms[word] in _PAIRS:
                opened.append(position)
            elif forms[word] in _PAIRS.values() or (
                self._is_stop(word) and not {word - 1, word + 1} <= present
            ):
                unpaired.add(word)
        unpaired.update(words[position] for position in opened)
        kept = [word for word in words if word not in unpaired]
        solid = [
            i for i, word in enumerate(kept) if not self._is_stop(word) and self.parse.upos[word] != "CCONJ"
        ]
        if all(self.parse.upos[word] in ("PUNCT", "CCONJ") for word in kept) or not solid:
            return ()
        return tuple(kept[solid[0] : solid[-1] + 1])

    def _is_stop(self, word: int) -> bool:
        return not self.parse.forms[word].strip(_STOPS)

    def _resolve(self, words: Words, present: set[int]) -> tuple[Words, str]:
        resolved: list[int] = []
        text = ""
        for previous, word in zip((None, *words), words, strict=False):
            if previous is not None and self.parse.ends[previous] != self.parse.starts[word]:
                text += " "
            antecedent = self.antecedents.get(word, word)
            # "Ada lost her key" already says whose key it is.
            phrase = range(word, word + 1) if antecedent in present else noun_phrase(self.tree, antecedent)
            resolved += phrase
            text += self.parse.quote(phrase.start, phrase.stop)
            if antecedent not in present and self.parse.xpos[word] == "PRP$":
                text += "'" if self.parse.xpos[antecedent] in ("NNS", "NNPS") and text[-1] == "s" else "'s"
        return tuple(resolved), " ".join(text.split())
