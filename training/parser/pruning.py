"""Takes out the attention heads and feed-forward units that the student needs least.

A part's importance is the squared gradient of the loss with respect to a gate on it (Michel, Levy
and Neubig 2019). Parts are ranked across layers, so each layer ends at the size its work needs.
"""

import torch
from torch import Tensor, nn

from training.parser.examples import Batch
from training.parser.fitting import loss_of, predict
from training.parser.student import HEAD_WIDTH, LOSS_WEIGHTS, Student

_FEWEST_HEADS = 3
_UNIT_STEP = 32
"""A layer keeps a multiple of this many units, which suits the processor's vector width."""


def prune(student: Student, batches: list[Batch], heads: int, units: int) -> None:
    """Leaves about this many heads and units in all, as judged on the batches."""
    layers = student.layers
    readers = [linear for layer in layers for linear in (layer.mix, layer.contract)]
    inputs = student.inputs_of(readers, batches)
    gradients = _gate_gradients(student, batches, {m: rows.mean(0) for m, rows in inputs.items()})
    of_heads = [gradients[layer.mix].unflatten(1, (-1, HEAD_WIDTH)).sum(-1) for layer in layers]
    of_units = [gradients[layer.contract] for layer in layers]
    kept = _best(of_heads, heads, _FEWEST_HEADS, 1), _best(of_units, units, _UNIT_STEP, _UNIT_STEP)
    for layer, kept_heads, kept_units in zip(layers, *kept, strict=True):
        channels = (kept_heads[:, None] * HEAD_WIDTH + torch.arange(HEAD_WIDTH)).flatten()
        width = layer.mix.weight.shape[1]
        _keep_outputs(layer.projections, torch.cat([channels + n * width for n in range(3)]))
        _keep_inputs(layer.mix, channels, inputs[layer.mix])
        _keep_outputs(layer.expand, kept_units)
        _keep_inputs(layer.contract, kept_units, inputs[layer.contract])


def _gate_gradients(
    student: Student, batches: list[Batch], means: dict[nn.Module, Tensor]
) -> dict[nn.Module, Tensor]:
    """For each linear layer, a row a batch: how the loss changes as an input moves to its mean."""
    rows: dict[nn.Module, list[Tensor]] = {linear: [] for linear in means}
    for batch in batches:
        loss_of(predict(student.eval(), batch), batch, LOSS_WEIGHTS).backward()
        for linear, mean in means.items():
            centred = linear.weight.grad - linear.bias.grad[:, None] * mean
            rows[linear].append((linear.weight.detach() * centred).sum(0))
        student.zero_grad()
    return {linear: torch.stack(each) for linear, each in rows.items()}


def _best(gradients: list[Tensor], total: int, fewest: int, step: int) -> list[Tensor]:
    """For each layer, the numbers of its parts that are among the most important of all."""
    importances = [each.square().sum(0) for each in gradients]
    least = torch.cat(importances).topk(total).values[-1]
    counts = (max(round(int((each >= least).sum()) / step) * step, fewest) for each in importances)
    return [
        each.topk(count).indices.sort().values
        for each, count in zip(importances, counts, strict=True)
    ]


@torch.no_grad()
def _keep_outputs(linear: nn.Linear, kept: Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(linear.weight[kept]), nn.Parameter(linear.bias[kept])


@torch.no_grad()
def _keep_inputs(linear: nn.Linear, kept: Tensor, sample: Tensor) -> None:
    """Keeps these inputs, and refits their weights on the sample to stand in for the rest."""
    mean, covariance = sample.mean(0), sample.T.cov()
    ridge = 1e-3 * covariance.diagonal().mean() * torch.eye(len(kept))
    weight = linear.weight[:, kept]
    lost = covariance[kept] @ linear.weight.T - covariance[kept][:, kept] @ weight.T
    weight = weight + torch.linalg.solve(covariance[kept][:, kept] + ridge, lost).T
    linear.bias += linear.weight @ mean - weight @ mean[kept]
    linear.weight = nn.Parameter(weight.contiguous())
