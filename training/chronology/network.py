"""The dating network, in four parts that are exported as four graphs.

`Words` runs in the parser, a sentence at a time, on the frozen encoder's vectors. The others run in
the chronology service: `Context` on a whole document, `ReadingScorer` on each incomplete time, and
`EventScorer` on each event's candidate anchors.
"""

import torch
from torch import Tensor, nn

from tlink.chronology.dating.candidates import CANDIDATE_FEATURES, SLOTS
from tlink.chronology.dating.network import STATUSES
from tlink.chronology.dating.story import ORIGIN_ROW, SENTENCE_FEATURES
from tlink.chronology.dating.ties import TIES
from tlink.chronology.dating.weighing import READING_FEATURES
from tlink.document.vectors import ROLE, SCALE, STORY

LOWER, UPPER = 384, 4 * ROLE
WIDE, NODE, PAIR, MEMORY, SIMILARITY = 160, 96, 96, 48, 24
MOST_LABELS = 128
"""More than the parser has of tags, or of dependency relations."""
BARRED = -1e4


def dropout(values: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout from a small table of masks, since drawing one for each value costs more than the
    layer itself."""
    if not training:
        return values
    masks = (torch.rand(32, values.shape[-1]) >= rate) / (1 - rate)
    return values * masks[torch.randint(32, values.shape[:-1])]


class TreeLayer(nn.Module):
    """Each word hears from its head and from its dependents."""

    def __init__(self) -> None:
        super().__init__()
        self.mix, self.norm = nn.Linear(3 * WIDE, WIDE), nn.LayerNorm(WIDE)

    def forward(self, words: Tensor, parents: Tensor) -> Tensor:
        below = torch.zeros_like(words).scatter_add(0, parents[:, None].expand_as(words), words)
        heard = self.mix(torch.cat([words, words.index_select(0, parents), below / 2], -1)).relu()
        return self.norm(words + dropout(heard, 0.25, self.training))


class Words(nn.Module):
    """Sentences laid end to end, each with a root row first, to a story vector for each row.

    A root row's vector sums up its sentence.
    """

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(LOWER + UPPER, WIDE)
        self.tags, self.deprels = nn.Embedding(MOST_LABELS, WIDE), nn.Embedding(MOST_LABELS, WIDE)
        for table in (self.tags, self.deprels):
            nn.init.normal_(table.weight, std=0.1)
        self.layers = nn.ModuleList([TreeLayer(), TreeLayer()])
        self.vector, self.gate = nn.Linear(WIDE, STORY), nn.Linear(WIDE, 1)
        self.norm = nn.LayerNorm(STORY, elementwise_affine=False)
        self.happening = nn.Linear(STORY, 1)

    def forward(
        self,
        lower: Tensor,
        upper: Tensor,
        tags: Tensor,
        deprels: Tensor,
        parents: Tensor,
        roots: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The vectors, and the log-odds that each word names a happening."""
        read = dropout(torch.cat([lower, upper.float() / SCALE], -1), 0.3, self.training)
        words = self.project(read).relu() + self.tags(tags) + self.deprels(deprels)
        for layer in self.layers:
            words = layer(words, parents)
        vectors = self.vector(words)
        gated = vectors * self.gate(words).sigmoid()
        summed = torch.zeros_like(vectors).scatter_add(0, roots[:, None].expand_as(gated), gated)
        vectors = self.norm(vectors + summed)
        return vectors, self.happening(vectors)[:, 0]


class Context(nn.Module):
    """Reads the sentences forwards and backwards, and tells each chosen word what it has read."""

    def __init__(self) -> None:
        super().__init__()
        self.sentence = nn.Linear(STORY + SENTENCE_FEATURES, NODE)
        self.reader = nn.GRU(NODE, MEMORY, bidirectional=True)
        self.around = nn.Linear(2 * NODE + 2 * MEMORY, NODE)
        self.word, self.node = nn.Linear(STORY, NODE), nn.Linear(NODE, NODE)
        self.fixed = nn.Parameter(torch.randn(ORIGIN_ROW + 1, NODE) / 2)
        self.norm, self.entry = nn.LayerNorm(NODE), nn.Linear(NODE, 1)

    def forward(
        self, words: Tensor, owners: Tensor, sentences: Tensor, features: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The fixed rows and then a row for each word, with the log-odds that it is an entry."""
        sentences = dropout(sentences, 0.2, self.training)
        own = self.sentence(torch.cat([sentences, features], -1)).relu()
        read = self.reader(own[:, None])[0][:, 0]
        whole = own.mean(0, keepdim=True).expand_as(own)
        around = self.around(dropout(torch.cat([own, read, whole], -1), 0.15, self.training))
        words = self.word(words)
        nodes = self.norm(words + self.node((words + around.index_select(0, owners)).relu()))
        nodes = dropout(torch.cat([self.fixed, nodes]), 0.15, self.training)
        return nodes, self.entry(nodes)[:, 0]


class Comparer(nn.Module):
    """A vector for each option of a word, from the two's vectors and the option's features."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.word = nn.Linear(NODE, PAIR + SIMILARITY)
        self.option = nn.Linear(NODE, PAIR + SIMILARITY)
        self.features = nn.Linear(features + SIMILARITY, PAIR)
        self.rivals, self.own = nn.Linear(PAIR, PAIR), nn.Linear(PAIR, PAIR)
        nn.init.normal_(self.features.weight, std=0.2)

    def forward(self, words: Tensor, options: Tensor, features: Tensor, filled: Tensor) -> Tensor:
        """`options` have been through `self.option`, which saves doing so for each word."""
        words = self.word(words)[:, None]
        alike = words[..., PAIR:] * options[..., PAIR:]
        terms = self.features(torch.cat([features, alike], -1))
        pairs = (terms + words[..., :PAIR] + options[..., :PAIR]).relu()
        rivals = self.rivals((pairs * filled[..., None]).amax(1, keepdim=True))
        return (self.own(pairs) + rivals).relu()


class ReadingScorer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.compare, self.score = Comparer(READING_FEATURES), nn.Linear(PAIR, 1)

    def forward(self, time: Tensor, references: Tensor, features: Tensor) -> Tensor:
        """The log-probability of each reading. Rows of zeros in `features` are padding."""
        filled = features.abs().sum(-1) > 0
        readings = self.compare(time, self.compare.option(references), features, filled)
        return self.score(readings)[..., 0].masked_fill(~filled, BARRED).log_softmax(-1)


class PeriodScorer(nn.Linear):
    """From a vector for each slot, to the log-probability of each pair of slots, and of none."""

    _JOIN = 8

    def __init__(self) -> None:
        super().__init__(PAIR, 3 + 2 * self._JOIN)

    def score(self, pairs: Tensor, allowed: Tensor) -> tuple[Tensor, Tensor]:
        """Also gives each slot's chance of being the start, the end, and both."""
        start, end, both, opens, closes = self(pairs).split([1, 1, 1, *[self._JOIN] * 2], -1)
        scores = start + end.transpose(1, 2) + opens @ closes.transpose(1, 2) / self._JOIN
        scores = (scores + both * torch.eye(SLOTS)).masked_fill(~allowed, BARRED)
        # The open side never pairs with itself, so its score for that stands for "none of these".
        periods = torch.cat([scores.flatten(1), both[:, 0]], -1).log_softmax(-1)
        chances = periods[:, :-1].exp().reshape(-1, SLOTS, SLOTS).detach()
        uses = [chances.sum(2), chances.sum(1), (chances * torch.eye(SLOTS)).sum(2)]
        return periods, torch.stack(uses, -1)


class EventScorer(nn.Module):
    """Guesses each event's period alone, and then again knowing its neighbours' guesses."""

    _HEADS, _KEY = 4, 16

    def __init__(self) -> None:
        super().__init__()
        self.ruled = nn.Embedding(len(STATUSES), NODE)
        self.compare, self.guess = Comparer(CANDIDATE_FEATURES), PeriodScorer()
        self.attention = nn.Linear(NODE, 2 * self._HEADS * self._KEY)
        self.ties = nn.Embedding(TIES, self._HEADS)
        self.heard, self.again = nn.Linear(3 * self._HEADS, PAIR), nn.Linear(PAIR, PAIR)
        self.decide = PeriodScorer()
        self.summary = nn.Linear(NODE + PAIR, NODE)
        self.verdicts = nn.Linear(NODE, len(STATUSES) + 1)
        nn.init.normal_(self.ties.weight, std=0.3)

    def forward(
        self,
        events: Tensor,
        anchors: Tensor,
        slots: Tensor,
        features: Tensor,
        allowed: Tensor,
        periods: Tensor,
        ties: Tensor,
        voices: Tensor,
        ruled: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Log-probabilities of each period, at first and in the end, and of each status; and the
        log-odds of being key."""
        events = events + self.ruled(ruled) / 2
        options = nn.functional.embedding(slots, self.compare.option(anchors))
        pairs = self.compare(events, options, features, features.abs().sum(-1) > 0)
        guesses, uses = self.guess.score(pairs, allowed)

        heard = self._hear(events, uses, periods, ties, voices)
        pairs = (self.again(pairs) + self.heard(3 * heard)).relu() + pairs
        decided, uses = self.decide.score(pairs, allowed)
        dated_by = (uses[..., :2].mean(-1)[:, None] @ pairs)[:, 0]
        verdicts = self.verdicts(self.summary(torch.cat([events, dated_by], -1)).relu())
        return guesses, decided, verdicts[:, :-1].log_softmax(-1), verdicts[:, -1]

    def _hear(
        self, events: Tensor, uses: Tensor, periods: Tensor, ties: Tensor, voices: Tensor
    ) -> Tensor:
        """For each slot, how much the events that its own attends to have used its period."""
        split = self.attention(events).reshape(-1, 2, self._HEADS, self._KEY)
        queries, keys = split.permute(1, 2, 0, 3)
        scores = queries @ keys.transpose(1, 2) / self._KEY + 5 * self.ties(ties).permute(2, 0, 1)
        numbers = torch.arange(voices.shape[0])
        weights = scores.masked_fill(~voices | (numbers == numbers[:, None]), BARRED).softmax(-1)
        is_period = (periods[..., None] == torch.arange(periods.max() + 1)).float()
        by_period = is_period.transpose(1, 2) @ uses
        heard = (weights @ by_period.flatten(1)).reshape(self._HEADS, *by_period.shape)
        return is_period @ heard.permute(1, 2, 0, 3).flatten(2)


class DatingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.words, self.context = Words(), Context()
        self.readings, self.events = ReadingScorer(), EventScorer()
