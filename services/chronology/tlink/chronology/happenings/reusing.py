"""Spares a run the scoring and joining that the last run did, with the very same result.

A telling's `id` is a hash of all that its pairs' chances depend on: its document, and the passages
nearest to its own. Another document changes the ids of few tellings. A part's key is a hash of all
that its groups depend on. What was found under the same ids and keys is taken over, so it does no
harm if the last run was of quite another collection.
"""

import io
from array import array
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.bags import places_in_runs
from tlink.chronology.happenings.blocking import candidate_pairs
from tlink.chronology.happenings.features import Profiles
from tlink.chronology.happenings.finding import Groups, groups_of, parts_of
from tlink.chronology.happenings.scorer import Scored, bundled_scorer, sifted
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import Floats, Ints, Places

Hashes = NDArray[np.uint64]

FEWEST_TELLINGS = 2000
"""Fewer are grouped in a moment, and do not displace what was found of a larger collection."""
_GONE = -1


class Memory(Protocol):
    """Keeps some bytes from one run to the next, for as long as the code is the same."""

    def recall(self) -> bytes | None: ...
    def keep(self, content: bytes) -> None: ...


class _Findings(NamedTuple):
    """`first`, `second` and `chances` are by pair, and the rest by telling. It holds no words."""

    ids: Hashes = np.zeros(0, np.uint64)
    part_keys: Hashes = np.zeros(0, np.uint64)
    sure: Places = np.zeros(0, np.intp)
    likely: Places = np.zeros(0, np.intp)
    first: Ints = np.zeros(0, np.int32)
    second: Ints = np.zeros(0, np.int32)
    chances: Floats = np.zeros(0, np.float32)


class Reuse:
    """Is shown each document that adds to the tellings, and then finds their groups."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._keys, self._counts = bytearray(), array("i")
        self._seen: Counter[bytes] = Counter()

    def see(self, fingerprint: bytes, kept: Sequence[int]) -> None:
        """Notes the next document, of whose tellings those at the `kept` places are grouped."""
        self._seen[fingerprint] += 1  # so that two files with one text differ
        numbers = array("i", [self._seen[fingerprint], *kept])
        self._keys += blake2b(fingerprint + numbers.tobytes(), digest_size=8).digest()
        self._counts.append(len(kept))

    def find_groups(self, tellings: Tellings) -> Groups:
        """The same as `finding.find_groups` gives."""
        profiles = Profiles(tellings)
        ids = self._ids(profiles)
        last, moved = self._last_findings(ids)
        pairs = _scored_pairs(profiles, last, moved)
        scored = sifted(profiles, *pairs)
        del profiles
        parts = parts_of(tellings, scored)
        part_keys = _part_keys(tellings, ids, scored, parts)

        is_whole = ~np.isin(last.part_keys, last.part_keys[moved == _GONE])
        same = np.flatnonzero(is_whole & (last.part_keys == part_keys[moved]))
        known = moved[same]
        parts[known] = known  # one that is a part by itself is passed over
        groups = groups_of(tellings, scored, parts)
        groups.sure[known], groups.likely[known] = moved[last.sure[same]], moved[last.likely[same]]

        findings = _Findings(ids, part_keys, groups.sure, groups.likely, *pairs)
        np.savez(content := io.BytesIO(), *findings)
        self._memory.keep(content.getvalue())
        return groups

    def _ids(self, profiles: Profiles) -> Hashes:
        of_documents = np.frombuffer(self._keys, np.uint64).repeat(self._counts)
        own = _hashed(of_documents, places_in_runs(profiles.documents))
        passage_of, nearest = profiles.tellings["passage"], profiles.neighbours
        passages = own[places_in_runs(passage_of) == 0]
        keys = np.r_[np.uint64(0), passages][nearest["stem"]]  # they are numbered from 1
        ranks, weights = np.arange(nearest.shape[1]), nearest["weight"].view(np.uint16)
        return _hashed(own, _hashed(_hashed(keys, weights), ranks).sum(1)[passage_of])

    def _last_findings(self, ids: Hashes) -> tuple[_Findings, Places]:
        """With them comes the place that each of their tellings has now, if it has one."""
        if content := self._memory.recall():
            with np.load(io.BytesIO(content)) as arrays:
                last = _Findings(*arrays.values())
            _, before, now = np.intersect1d(last.ids, ids, assume_unique=True, return_indices=True)
            moved = np.full(len(last.ids), _GONE)
            moved[before] = now
            return last, _in_order(moved)
        return _Findings(), np.zeros(0, np.intp)


def _in_order(moved: Places) -> Places:
    """The order settles ties, so tellings that have jumped forward, or else back, count as gone."""
    is_there = moved != _GONE
    after_all = moved == np.maximum.accumulate(moved)
    ends = np.where(is_there, moved, moved.max(initial=0))
    before_all = moved == np.minimum.accumulate(ends[::-1])[::-1]
    return np.where(max(after_all & is_there, before_all, key=np.count_nonzero), moved, _GONE)


def _scored_pairs(profiles: Profiles, last: _Findings, moved: Places) -> tuple[Ints, Ints, Floats]:
    """The candidate pairs and their chances. Only those that have a new telling are sought."""
    is_new = np.ones(len(profiles.tellings), bool)
    is_new[moved[moved != _GONE]] = False
    new_passages = np.unique(profiles.tellings["passage"][is_new])
    are_near = np.isin(profiles.neighbours["stem"] - 1, new_passages).any(1)
    first, second = candidate_pairs(profiles, np.flatnonzero(are_near))
    is_wanted = is_new[first] | is_new[second]
    first, second = first[is_wanted], second[is_wanted]
    chances = bundled_scorer().chances_of(profiles, first, second)

    ends = moved[last.first], moved[last.second]
    is_kept = np.minimum(*ends) != _GONE
    firsts, seconds = np.r_[ends[0][is_kept], first], np.r_[ends[1][is_kept], second]
    order = (firsts * len(is_new) + seconds).argsort(kind="stable")
    chances = np.r_[last.chances[is_kept], chances]
    return firsts[order].astype(np.int32), seconds[order].astype(np.int32), chances[order]


def _part_keys(tellings: Tellings, ids: Hashes, scored: Scored, parts: Places) -> Hashes:
    """For each telling, a hash of its part's tellings, their habits, their pairs and chorus."""
    keys = np.zeros(len(ids), np.uint64)
    np.add.at(keys, parts, _hashed(ids, tellings.habits()))
    chorus = scored.chorus[:, 0], scored.chorus[:, 1]
    for kind, (first, second) in enumerate((chorus, (scored.first, scored.second))):
        hashes = _hashed(_hashed(ids[first], np.array(kind)), ids[second])
        np.add.at(keys, parts[first], hashes * (parts[first] == parts[second]))
    return keys[parts]


def _hashed(hashes: Hashes, numbers: NDArray[np.integer | np.bool_]) -> Hashes:
    """A new hash for each hash and number, by the mixing step of SplitMix64."""
    mixed = hashes + numbers.astype(np.uint64) * 0x9E3779B97F4A7C15
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB
    return (mixed ^ mixed >> 31).view(np.uint64)
