"""Documents from corpora that give tokens but no text."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from tlink.document import Document, Sentence


class TokenText:
    """Spells tokens out, a sentence a line, and finds a mention's offsets from its tokens."""

    def __init__(self, name: str, tokens: Iterable[tuple[Hashable, Hashable, str]]) -> None:
        """Each token is its sentence's key, its own key and its word."""
        self.places: dict[Hashable, tuple[int, int]] = {}
        sentences, length = [], 0
        for _, members in groupby((t for t in tokens if t[2].strip()), key=itemgetter(0)):
            sentences.append(sentence := Sentence([], [], []))
            for _, key, word in members:
                sentence.words.append(word := word.strip())
                sentence.starts.append(length)
                sentence.ends.append(length + len(word))
                self.places[key] = (length, length + len(word))
                length += len(word) + 1
        text = "\n".join(" ".join(sentence.words) for sentence in sentences)
        self.document = Document(name, text, None, sentences, events_given=True, times_given=True)

    def span(self, keys: Sequence[Hashable], *, gaps: bool) -> tuple[int, int, str]:
        """Offsets and text from the first token to the last or, without `gaps`, to a gap."""
        (start, end), *others = sorted(self.places[key] for key in keys)
        for other_start, other_end in others:
            if gaps or other_start <= end + 1:
                end = other_end
        return start, end, self.document.text[start:end]

    def finish(self) -> Document:
        """The document, with the mentions that were added to it in text order."""
        self.document.events.sort(key=lambda event: event.start)
        self.document.times.sort(key=lambda time: time.start)
        return self.document
