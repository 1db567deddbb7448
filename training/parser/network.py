"""The network: MiniLM's six layers, with heads for mentions halfway up and for everything on top.

The lower half alone finds events and tells which sentences may hold a time. Only those sentences
need a tree to be linked, so the others can skip the upper half.
"""

import torch
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from tlink.parser.bundled.features import ENDINGS, PIECES, SHAPES

BASE = "sentence-transformers/all-MiniLM-L6-v2"
HIDDEN, ATTENTION_HEADS = 384, 12
LOWER_LAYERS = 3
ARC, LABEL = 192, 160
FARTHEST = 20
DROPOUT = 0.1


def dropout(values: torch.Tensor, rate: float, training: bool) -> torch.Tensor:
    """Dropout with one mask for all the words of a sentence, which is far cheaper to draw."""
    if not training:
        return values
    kept = torch.rand(values.shape[0], 1, values.shape[2]) >= rate
    return values * (kept / (1 - rate)).to(values.dtype)


class Layer(nn.Module):
    """A BERT layer whose three attention projections are one matrix."""

    def __init__(self, source: nn.Module) -> None:
        super().__init__()
        parts = [getattr(source.attention.self, name) for name in ("query", "key", "value")]
        self.projections = nn.Linear(HIDDEN, 3 * HIDDEN)
        self.projections.weight.data = torch.cat([part.weight.data for part in parts])
        self.projections.bias.data = torch.cat([part.bias.data for part in parts])
        self.mix, self.mix_norm = source.attention.output.dense, source.attention.output.LayerNorm
        self.expand = source.intermediate.dense
        self.contract, self.norm = source.output.dense, source.output.LayerNorm
        # Training moves this from 0 (the base model's GELU) to 1 (ReLU, which is free in int8).
        self.rectified = 1.0

    def forward(self, hidden: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
        count, length, _ = hidden.shape
        split = self.projections(hidden).view(count, length, 3, ATTENTION_HEADS, -1)
        query, key, value = split.permute(2, 0, 3, 1, 4)
        scores = query @ key.transpose(-1, -2) * query.shape[-1] ** -0.5
        weights = scores.masked_fill(~present[:, None, None, :], -1e4).softmax(-1)
        attended = (weights @ value).transpose(1, 2).reshape(count, length, HIDDEN)
        hidden = self.mix_norm(hidden + dropout(self.mix(attended), DROPOUT, self.training))
        expanded = self.expand(hidden)
        active = expanded.relu()
        if self.rectified < 1:
            active = torch.lerp(functional.gelu(expanded), active, self.rectified)
        return self.norm(hidden + dropout(self.contract(active), DROPOUT, self.training))


class Network(nn.Module):
    """Gives scores for each word, without the root's position, under each head's name."""

    def __init__(self, tags: int, deprels: int, event_labels: int) -> None:
        super().__init__()
        base = AutoModel.from_pretrained(BASE)
        embeddings = base.embeddings
        self.pieces = embeddings.word_embeddings.requires_grad_(False)
        self.positions = nn.Parameter(
            embeddings.position_embeddings.weight.data
            + embeddings.token_type_embeddings.weight.data[0]
        )
        self.input_norm = embeddings.LayerNorm
        self.layers = nn.ModuleList(Layer(layer) for layer in base.encoder.layer)
        self.shapes = nn.Embedding.from_pretrained(torch.zeros(SHAPES, HIDDEN), freeze=False)
        self.endings = nn.Embedding.from_pretrained(torch.zeros(ENDINGS, HIDDEN), freeze=False)
        self.sizes = {"events": event_labels, "times": 3, "tags": tags}
        self.heads = nn.ModuleDict(
            {
                "lower": nn.Linear(HIDDEN, sum(self.sizes.values())),
                "upper": nn.Linear(HIDDEN, sum(self.sizes.values())),
                "roles": nn.Linear(HIDDEN, 2 * ARC + 2 * LABEL),
                "arc": nn.Linear(ARC, ARC),
                "distance": nn.Linear(ARC, 2 * FARTHEST + 2),
                "deprels": nn.Linear(3 * LABEL, deprels),
            }
        )
        nn.init.zeros_(self.heads["arc"].weight)

    def forward(
        self, ids: torch.Tensor, present: torch.Tensor, heads: torch.Tensor | None = None
    ) -> dict[str, torch.Tensor]:
        """`heads` are the arcs to label. Without them the best-scoring arcs are."""
        pieces = self.pieces(ids[..., :PIECES]).mean(2)
        if self.training:  # a hidden word teaches the network to use shape, ending and context
            pieces = pieces * (torch.rand(*pieces.shape[:2], 1) > 0.04)
        hidden = pieces + self.shapes(ids[..., -2]) + self.endings(ids[..., -1])
        hidden = self.input_norm(hidden + self.positions[: ids.shape[1]])
        hidden = dropout(hidden, DROPOUT, self.training)
        scores = {}
        for depth, layer in enumerate(self.layers, start=1):
            hidden = layer(hidden, present)
            if depth == LOWER_LAYERS:
                scores |= self._word_scores("lower", hidden)
        return scores | self._word_scores("upper", hidden) | self._tree(hidden, present, heads)

    def _word_scores(self, half: str, hidden: torch.Tensor) -> dict[str, torch.Tensor]:
        scores = self.heads[half](dropout(hidden[:, 1:], DROPOUT, self.training))
        parts = scores.float().split(list(self.sizes.values()), -1)
        return {f"{half} {name}": part for name, part in zip(self.sizes, parts, strict=True)}

    def _tree(
        self, hidden: torch.Tensor, present: torch.Tensor, heads: torch.Tensor | None
    ) -> dict[str, torch.Tensor]:
        roles = self.heads["roles"](dropout(hidden, DROPOUT, self.training)).relu()
        roles = dropout(roles, 0.15, self.training)
        child, parent, labelled, labelling = roles.split([ARC, ARC, LABEL, LABEL], -1)
        child, labelled = child[:, 1:], labelled[:, 1:]

        places = torch.arange(hidden.shape[1])
        distances = (places[None, :] - places[1:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        distances[:, 0] = 2 * FARTHEST + 1
        arcs = (self.heads["arc"](child) @ parent.transpose(1, 2)).float()
        arcs = arcs + self.heads["distance"](child).gather(2, distances.expand(len(child), -1, -1))
        arcs = arcs.masked_fill(~present[:, None, :] | (distances == FARTHEST), -1e4)

        chosen = arcs.argmax(-1) if heads is None else heads.clamp(min=0)
        governor = labelling.gather(1, chosen[..., None].expand(-1, -1, LABEL))
        deprels = self.heads["deprels"](torch.cat([labelled, governor, labelled * governor], -1))
        return {"upper heads": arcs, "upper deprels": deprels.float()}
