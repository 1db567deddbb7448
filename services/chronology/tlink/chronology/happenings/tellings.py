"""The tellings of a collection, and their profiles. No document is kept."""

from array import array
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.profiling import PASSAGE, SENTENCE, TELLING, Profile
from tlink.chronology.happenings.signing import AGENT, THEME
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import Ints, Records
from tlink.runtime.shelves import Shelf

_DATES_OF_A_HABIT = 4


class Tellings:
    """`items` are in the order of their documents and sentences, and `documents` are theirs."""

    def __init__(self, items: Shelf[Telling] | None = None) -> None:
        self.items: Shelf[Telling] = [] if items is None else items
        self._documents, self._subjects = array("i"), array("i")
        self._is_listed, self._denies = bytearray(), bytearray()
        self._records, self._sentences, self._passages = bytearray(), bytearray(), bytearray()
        self._acts, self._dates = array("q"), array("q")

    def add(self, number: int, tellings: Sequence[Telling], profile: Profile) -> None:
        """Takes in the tellings of the document at this place in the collection."""
        for place, telling in enumerate(tellings, len(self.items)):
            telling.document = number
            if telling.is_a_subject:
                self._subjects.append(place)
            if extent := telling.extent:
                if extent.origin:  # each document counts its own days
                    telling.extent = extent = extent._replace(origin=(number, extent.origin[1]))
                if telling.is_claimed:
                    self._acts.append(act_of(telling))
                    self._dates.append(hash(extent))
        self.items.extend(tellings)
        self._documents.extend([number] * len(tellings))
        records = np.frombuffer(content := bytearray(profile.tellings), TELLING)
        records["sentence"] += len(self._sentences) // SENTENCE.itemsize
        records["passage"] += len(self._passages) // PASSAGE.itemsize
        self._is_listed += records["is_listed"].tobytes()
        self._denies += records["denies"].tobytes()
        self._records += content
        self._sentences += profile.sentences
        self._passages += profile.passages

    @property
    def documents(self) -> Ints:
        return np.array(self._documents, np.int32)

    @property
    def subjects(self) -> Ints:
        """A row for each that is the subject of the one before, with the places of the two."""
        places = np.array(self._subjects, np.int32)
        return np.column_stack((places, places - 1))

    @property
    def is_listed(self) -> NDArray[np.bool_]:
        """Whether each has a mention."""
        return np.array(self._is_listed, bool)

    @property
    def denies(self) -> NDArray[np.bool_]:
        return np.array(self._denies, bool)

    def take_records(self) -> tuple[Records, Records, Records]:
        """Those of the tellings, the sentences and the passages. They are large, and not kept."""
        contents = self._records, self._sentences, self._passages
        self._records, self._sentences, self._passages = bytearray(), bytearray(), bytearray()
        tellings, sentences, passages = map(np.frombuffer, contents, (TELLING, SENTENCE, PASSAGE))
        return tellings, sentences, passages

    def habits(self) -> set[int]:
        """The acts that are said to be done on so many dates that those are no slips."""
        acts, dates = np.array(self._acts, np.int64), np.array(self._dates, np.int64)
        _, one_a_date = np.unique(acts ^ dates, return_index=True)
        acts, counts = np.unique(acts[one_a_date], return_counts=True)
        return set(acts[counts >= _DATES_OF_A_HABIT].tolist())


def act_of(telling: Telling) -> int:
    """A number for who does what, and to what."""
    return hash((telling.lemma, telling.arguments.get(AGENT), telling.arguments.get(THEME)))
