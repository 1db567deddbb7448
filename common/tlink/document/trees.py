"""Ng & Kan's two dependency subtrees of a pair."""

from collections.abc import Collection
from typing import NamedTuple

from tlink.document.model import Sentence
from tlink.document.pairs import Pair
from tlink.document.spans import words_of


class Tree(NamedTuple):
    """An ordered, labelled tree. Equal trees compare and hash as equal."""

    label: str
    children: tuple["Tree", ...] = ()

    def __str__(self) -> str:
        """In brackets, such as `(obl (amod last) friday)`."""
        label = self.label.replace("(", "-LRB-").replace(")", "-RRB-").replace(" ", "_")
        return f"({label} {' '.join(map(str, self.children))})" if self.children else label


def path_tree(pair: Pair) -> Tree:
    """The path between the event and the time, rooted at its highest word.

    In the paper's Stanford dependencies a preposition lies on the path. Universal Dependencies
    hang it below its noun, so the prepositions of the words on the path are added back.
    """
    sentence, words, top = pair.sentence, set(pair.path), pair.path[pair.top]
    below = words - {top}
    words.update(
        word
        for word, head in enumerate(sentence.heads)
        if head in below and sentence.deprels[word] == "case"
    )
    return subtree(sentence, top, words)


def time_tree(pair: Pair) -> Tree:
    """The words of the time expression, rooted at its head."""
    return subtree(pair.sentence, pair.time_word, words_of(pair.sentence, pair.time))


def subtree(sentence: Sentence, top: int, words: Collection[int]) -> Tree:
    """A node for each word, labelled with its relation, over its children and the word as a leaf.

    A word whose head is not among `words` hangs from `top`.
    """
    children: dict[int, list[int]] = {word: [word] for word in words}
    for word in words:
        if word != top:
            children.get(sentence.heads[word], children[top]).append(word)

    def node(word: int) -> Tree:
        leaf = Tree(sentence.words[word].lower())
        below = tuple(leaf if child == word else node(child) for child in sorted(children[word]))
        return Tree(sentence.deprels[word], below)

    return node(top)
