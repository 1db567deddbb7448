"""Fits the two networks."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from tlink.parser.entities.antecedents import VALUES
from tlink.parser.entities.weights import FEMALE, Floats
from training.entities.examples import UNKNOWN, Choice, Word

_WORD_UNITS = 64
_RANKER_UNITS = 16
_RANKERS = 3
"""The mean of several small rankers is surer than one, and is itself one wider layer."""


def fit_words(words: Sequence[Word]) -> dict[str, Floats]:
    """The arrays of `EntityWeights.kinds`."""
    hidden = torch.from_numpy(np.stack([word.hidden for word in words]).astype(np.float32))
    kinds, female, weights = (torch.tensor([word[at] for word in words]) for at in (1, 2, 3))
    layer, output = nn.Linear(hidden.shape[1], _WORD_UNITS), nn.Linear(_WORD_UNITS, 4, bias=False)
    network = nn.Sequential(layer, nn.ReLU(), nn.Dropout(0.3), output)

    def loss(rows: Tensor) -> Tensor:
        odds, sexes = network(hidden[rows]), female[rows]
        of_kind = functional.cross_entropy(odds[:, :FEMALE], kinds[rows], reduction="none")
        of_sex = functional.binary_cross_entropy_with_logits(
            odds[:, FEMALE], sexes.float(), reduction="none"
        )
        return (weights[rows] * (of_kind + of_sex * (sexes != UNKNOWN))).mean()

    _descend(network, loss, len(words), epochs=8, batch=256, rate=5e-3, decay=0.2)
    arrays = {"word_layer": layer.weight.T, "word_bias": layer.bias, "word_output": output.weight.T}
    return {name: array.detach().numpy() for name, array in arrays.items()}


def fit_ranker(choices: Sequence[Choice]) -> dict[str, Floats]:
    """The arrays of `EntityWeights.antecedent_scores`. Any right option will do."""
    features = pad_sequence([torch.from_numpy(c.features) for c in choices], batch_first=True)
    is_right = pad_sequence([torch.from_numpy(c.is_right) for c in choices], batch_first=True)
    is_padding = features.sum(dim=2) == 0
    size = features.shape[2] * VALUES
    table = nn.Parameter(0.05 * torch.randn(size, _RANKERS * _RANKER_UNITS))
    output = nn.Parameter(0.3 * torch.randn(_RANKERS, _RANKER_UNITS))

    def loss(rows: Tensor) -> Tensor:
        chosen = features[rows]
        marks = torch.zeros(*chosen.shape[:2], size).scatter_(2, chosen, 1)
        layer = (marks @ table).relu().unflatten(2, (_RANKERS, _RANKER_UNITS))
        scores = (layer * output).sum(dim=3).masked_fill(is_padding[rows, :, None], -1e4)
        right = scores.masked_fill(~is_right[rows, :, None], -1e4)
        return (scores.logsumexp(dim=1) - right.logsumexp(dim=1)).mean()

    network = nn.ParameterList([table, output])
    _descend(network, loss, len(choices), epochs=12, batch=64, rate=1e-2, decay=0.2)
    mean = output.detach().flatten() / _RANKERS
    return {"feature_table": table.detach().numpy(), "antecedent_output": mean.numpy()}


def _descend(
    network: nn.Module,
    loss: Callable[[Tensor], Tensor],
    count: int,
    *,
    epochs: int,
    batch: int,
    rate: float,
    decay: float,
) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=decay)
    batches = [rows for _ in range(epochs) for rows in torch.randperm(count).split(batch)]
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for rows in batches:
        optimiser.zero_grad()
        torch.autograd.backward(loss(rows))
        optimiser.step()
        schedule.step()
