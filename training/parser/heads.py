"""What both the teacher and the student predict from their words' vectors."""

import torch
from torch import nn

from tlink.document.vectors import ROLE
from training.parser.examples import Batch, Labels

ARC, LABEL = 192, 160
FARTHEST = 20

Scores = dict[str, torch.Tensor]


def dropout(values: torch.Tensor, rate: float, training: bool) -> torch.Tensor:
    """Dropout with one mask for all the words of a sentence, which is far cheaper to draw."""
    if not training:
        return values
    kept = torch.rand(values.shape[0], 1, values.shape[2]) >= rate
    return values * (kept / (1 - rate)).to(values.dtype)


class WordHeads(nn.Linear):
    """Each word's scores under heads of these sizes. The root's position is left out."""

    def __init__(self, hidden: int, sizes: dict[str, int]) -> None:
        super().__init__(hidden, sum(sizes.values()))
        self.sizes = sizes

    def scores(self, hidden: torch.Tensor) -> Scores:
        parts = self(hidden[:, 1:]).float().split(list(self.sizes.values()), -1)
        return dict(zip(self.sizes, parts, strict=True))


class Heads(nn.Module):
    def __init__(self, hidden: int, labels: Labels, word_sizes: dict[str, int]) -> None:
        super().__init__()
        self.words = WordHeads(hidden, word_sizes)
        self.roles = nn.Linear(hidden, 2 * ARC + 2 * LABEL)
        self.arc = nn.Linear(ARC, ARC)
        self.distance = nn.Linear(ARC, 2 * FARTHEST + 2)
        self.deprels = nn.Linear(3 * LABEL, len(labels.deprels))
        self.pair_roles = nn.Linear(hidden, 4 * ROLE)
        self.relations = nn.Linear(2 * ROLE, len(labels.relations))
        nn.init.zeros_(self.arc.weight)

    def forward(self, hidden: torch.Tensor, batch: Batch, rate: float) -> Scores:
        hidden = dropout(hidden, rate, self.training)
        scores = self.words.scores(hidden) | self._tree(hidden, batch, rate)
        return scores | {"relations": self.relate(hidden, batch.pairs)}

    def _tree(self, hidden: torch.Tensor, batch: Batch, rate: float) -> Scores:
        """Biaffine arcs, and relations for the batch's own arcs or else for the best."""
        roles = dropout(self.roles(hidden).relu(), rate, self.training)
        child, parent, labelled, labelling = roles.split([ARC, ARC, LABEL, LABEL], -1)
        child, labelled = child[:, 1:], labelled[:, 1:]

        places = torch.arange(hidden.shape[1])
        distances = (places[None, :] - places[1:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        distances[:, 0] = 2 * FARTHEST + 1
        arcs = (self.arc(child) @ parent.transpose(1, 2)).float()
        arcs = arcs + self.distance(child).gather(2, distances.expand(len(child), -1, -1))
        arcs = arcs.masked_fill(~batch.present[:, None, :] | (distances == FARTHEST), -1e4)

        chosen = batch.targets.get("heads", arcs).argmax(-1)
        governor = labelling.gather(1, chosen[..., None].expand(-1, -1, LABEL))
        deprels = self.deprels(torch.cat([labelled, governor, labelled * governor], -1))
        return {"heads": arcs, "deprels": deprels.float()}

    def relate(self, hidden: torch.Tensor, pairs: torch.Tensor) -> torch.Tensor:
        """Each pair's scores, from vectors joined as in `tlink.document.vectors.pair_vectors`."""
        rows, events, times = pairs.T
        event_term, event_factor, _, _ = self.pair_roles(hidden[rows, events + 1]).split(ROLE, -1)
        _, _, time_term, time_factor = self.pair_roles(hidden[rows, times + 1]).split(ROLE, -1)
        joined = torch.cat([(event_term + time_term).relu(), event_factor * time_factor], -1)
        return self.relations(joined).float()
