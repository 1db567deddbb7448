"""The student that ships: MiniLM's six layers, pruned, with extra heads halfway up.

The lower half alone finds events and tells which sentences may hold a time. Only those sentences
need a tree to be linked, so the others can skip the upper half.
"""

from collections.abc import Iterable
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch import nn
from torch.nn import functional
from transformers import AutoModel

from tlink.document.vectors import ROLE
from tlink.parser.bundled.features import ENDINGS, PIECES, SHAPES, START, WIDTH, WordFeatures
from training.parser.examples import STORY_SIZES, Batch, Labels
from training.parser.heads import Heads, Scores, WordHeads, dropout

BASE = "sentence-transformers/all-MiniLM-L6-v2"
HIDDEN, HEAD_WIDTH = 384, 32
LOWER_LAYERS = 3
DROPOUT = 0.05
_BLOCK = 30
LOSS_WEIGHTS = {
    "heads": 1.3,
    "deprels": 1.2,
    "tags": 0.6,
    "events": 0.7,
    "times": 1.2,
    "relations": 0.7,
    "happening": 0.6,
    "status": 0.08,
    "key": 0.05,
    "basis": 0.05,
    "lower tags": 0.2,
    "lower events": 0.6,
    "lower times": 0.8,
    "lower happening": 0.3,
}


def vocabulary() -> Path:
    return Path(hf_hub_download(BASE, "vocab.txt"))


def _in_blocks(rows: torch.Tensor) -> torch.Tensor:
    """A batch's positions end to end, filled up to one of a few sizes: see `set_up_torch`."""
    rows = rows.flatten(0, 1)
    return functional.pad(rows, (0, 0, 0, -len(rows) % _BLOCK)).unflatten(0, (-1, _BLOCK))


def _from_blocks(blocks: torch.Tensor, present: torch.Tensor) -> torch.Tensor:
    return blocks.flatten(0, 1)[: present.numel()].unflatten(0, present.shape)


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
        """`hidden` is in blocks."""
        count, length = present.shape
        split = _from_blocks(self.projections(hidden), present).unflatten(2, (3, -1, HEAD_WIDTH))
        with torch.autocast("cpu", enabled=False):  # bfloat16 would need kernels for each length
            attended = functional.scaled_dot_product_attention(
                *split.float().permute(2, 0, 3, 1, 4), present[:, None, None, :]
            )
        attended = _in_blocks(attended.transpose(1, 2).reshape(count, length, -1))
        hidden = self.mix_norm(hidden + dropout(self.mix(attended), DROPOUT, self.training))
        expanded = self.expand(hidden)
        active = expanded.relu()
        if self.rectified < 1:
            active = torch.lerp(functional.gelu(expanded), active, self.rectified)
        return self.norm(hidden + dropout(self.contract(active), DROPOUT, self.training))


class Student(nn.Module):
    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.features = WordFeatures(vocabulary())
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
        self.lower_heads = WordHeads(HIDDEN, labels.sizes | {"happening": 2})
        self.heads = Heads(HIDDEN, labels, labels.sizes)
        # Never exported: these only tune the vectors that the dating network reads.
        self.story_heads = WordHeads(4 * ROLE, STORY_SIZES)

    def forward(self, batch: Batch) -> Scores:
        count = batch.present.shape[1]
        rows = (START + b"".join(map(self.features.ids, words)) for words in batch.words)
        padded = bytearray().join(row.ljust(count * len(START), b"\0") for row in rows)
        ids = torch.frombuffer(padded, dtype=torch.int64).view(-1, count, WIDTH)
        pieces = self.pieces(ids[..., :PIECES]).mean(2)
        if self.training:  # a hidden word teaches the network to use shape, ending and context
            pieces = pieces * (torch.rand(*pieces.shape[:2], 1) > 0.05)
        hidden = pieces + self.shapes(ids[..., -2]) + self.endings(ids[..., -1])
        hidden = self.input_norm(hidden + self.positions[: ids.shape[1]])
        hidden = _in_blocks(dropout(hidden, DROPOUT, self.training))
        for layer in self.layers[:LOWER_LAYERS]:
            hidden = layer(hidden, batch.present)
        lower = self.lower_heads.scores(_from_blocks(hidden, batch.present))
        for layer in self.layers[LOWER_LAYERS:]:
            hidden = layer(hidden, batch.present)
        hidden = _from_blocks(hidden, batch.present)
        lower = {f"lower {name}": part for name, part in lower.items()}
        story = self.story_heads.scores(self.heads.pair_roles(hidden))
        return lower | story | self.heads(hidden, batch, 2 * DROPOUT)

    @torch.no_grad()
    def inputs_of(
        self, modules: Iterable[nn.Module], batches: Iterable[Batch]
    ) -> dict[nn.Module, torch.Tensor]:
        """What each of these linear layers receives on the batches, a row for each position."""
        seen: dict[nn.Module, list[torch.Tensor]] = {module: [] for module in modules}
        hooks = [
            module.register_forward_pre_hook(lambda m, x: seen[m].append(x[0].flatten(0, -2)))
            for module in seen
        ]
        for batch in batches:
            self.eval()(batch)
        for hook in hooks:
            hook.remove()
        return {module: torch.cat(rows) for module, rows in seen.items()}
