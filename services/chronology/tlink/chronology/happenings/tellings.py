"""The tellings of a collection, and their profiles. No document is kept."""

from array import array

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from tlink.chronology.happenings.profiling import OUTLINE, PASSAGE, SENTENCE, TELLING, Profile
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import Ints, Records
from tlink.runtime.shelves import NewShelf, plain_shelf

_DATES_OF_A_HABIT = 4
_decode = msgpack.Decoder(Telling).decode


class Tellings:
    """They are in the order of their documents and sentences.

    Most join no other, and are never looked at. So each stays encoded until it is asked for.
    """

    def __init__(self, shelf: NewShelf[bytes] = plain_shelf) -> None:
        self._encoded = shelf(bytes)
        self._documents, self._outlines = array("i"), bytearray()
        self._records, self._sentences, self._passages = bytearray(), bytearray(), bytearray()

    def __len__(self) -> int:
        return len(self._documents)

    def __getitem__(self, place: int) -> Telling:
        telling = _decode(self._encoded[place])
        telling.document = number = self._documents[place]
        if (extent := telling.extent) and extent.origin:  # each document counts its own days
            telling.extent = extent._replace(origin=(number, extent.origin[1]))
        return telling

    def add(self, number: int, profile: Profile) -> None:
        """Takes in the tellings of the document at this place in the collection."""
        self._encoded.extend(profile.encoded)
        self._documents.extend([number] * len(profile.encoded))
        records = np.frombuffer(content := bytearray(profile.tellings), TELLING)
        records["sentence"] += len(self._sentences) // SENTENCE.itemsize
        records["passage"] += len(self._passages) // PASSAGE.itemsize
        self._records += content
        self._outlines += profile.outlines
        self._sentences += profile.sentences
        self._passages += profile.passages

    @property
    def documents(self) -> Ints:
        return np.array(self._documents, np.int32)

    @property
    def outlines(self) -> Records:
        """Their `OUTLINE` records. No document can be added while these are in use."""
        return np.frombuffer(self._outlines, OUTLINE)

    @property
    def subjects(self) -> Ints:
        """A row for each that is the subject of the one before, with the places of the two."""
        places = np.flatnonzero(self.outlines["is_a_subject"]).astype(np.int32)
        return np.column_stack((places, places - 1))

    def take_records(self) -> tuple[Records, Records, Records]:
        """Those of the tellings, the sentences and the passages. They are large, and not kept."""
        contents = self._records, self._sentences, self._passages
        self._records, self._sentences, self._passages = bytearray(), bytearray(), bytearray()
        tellings, sentences, passages = map(np.frombuffer, contents, (TELLING, SENTENCE, PASSAGE))
        return tellings, sentences, passages

    def habits(self) -> NDArray[np.bool_]:
        """Whether each one's act is said to be done on so many dates that those are no slips."""
        outlines = self.outlines
        claims = outlines["claim"] ^ self.documents * outlines["counts_days"]
        dated = np.flatnonzero(outlines["claim"])
        _, one_a_date = np.unique(claims[dated], return_index=True)
        acts, counts = np.unique(outlines["act"][dated[one_a_date]], return_counts=True)
        return np.isin(outlines["act"], acts[counts >= _DATES_OF_A_HABIT])
