"""The training loop of both networks. It saves after each epoch, and resumes from there."""

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import nn

from training.parser.examples import Batch, Example, group, pad, roughen
from training.parser.heads import Scores

WARM_UP_STEPS = 150
HEAD_RATE = 1.5e-3


@dataclass
class Plan:
    """`lessons(epoch)` gives lists of examples. Those in one list teach the same heads."""

    epochs: int
    rate: float
    positions: int
    loss_weights: dict[str, float]
    lessons: Callable[[int], list[list[Example]]]
    development: list[list[Example]]
    before_step: Callable[[float], None] = lambda progress: None


def predict(network: nn.Module, batch: Batch) -> Scores:
    with torch.autocast("cpu", torch.bfloat16):
        return network(batch)


def loss_of(scores: Scores, batch: Batch, weights: dict[str, float]) -> torch.Tensor:
    losses = []
    for name, logits in scores.items():
        if (targets := batch.targets.get(name.split()[-1])) is None:
            continue
        logs = logits.log_softmax(-1)
        loss = -(targets * logs).sum()
        if name.endswith("events"):  # finding the event matters more than naming its class
            loss -= (targets[..., 0] * logs[..., 0]).sum()
            loss -= (targets[..., 1:].sum(-1) * logs[..., 1:].logsumexp(-1)).sum()
        losses.append(weights[name] * loss / targets.sum().clamp(min=40))
    return torch.stack(losses).sum()


@torch.no_grad()
def measure(network: nn.Module, lists: Iterable[list[Example]]) -> dict[str, float]:
    """Word-level development scores, to watch a run by. `benchmarks/` has the real measures."""
    right, total = Counter(), Counter()
    groups = (members for examples in lists for members in group(examples, 900, random.Random(0)))
    for batch in map(pad, groups):
        targets, batch.targets, hits = batch.targets, {}, {}
        for name, logits in predict(network.eval(), batch).items():
            if (truth := targets.get(name.split()[-1])) is None:
                continue
            if name.endswith(("events", "times", "happening")):
                found = (logits.softmax(-1)[..., 0] < 0.5) & batch.present[:, 1:]
                marked = truth[..., 1:].sum(-1) > 0
                right[name] += 2 * int((found & marked).sum())
                total[name] += int(found.sum() + marked.sum())
                continue
            hits[name] = truth.gather(-1, logits.argmax(-1, keepdim=True))
            right[name] += int(
                (hits[name] * hits["heads"] if name == "deprels" else hits[name]).sum()
            )
            total[name] += int(truth.sum())
    return {name: round(right[name] / total[name], 4) for name in total}


def _optimizer(network: nn.Module, rate: float) -> torch.optim.Optimizer:
    trained = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in trained if "heads." not in name], "peak": rate},
        {"params": [p for name, p in trained if "heads." in name], "peak": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def fit(network: nn.Module, plan: Plan, checkpoint: Path, epochs: range | None = None) -> None:
    """Train these epochs of the plan, or all of them, unless the checkpoint is past them."""
    epochs = epochs or range(plan.epochs)
    optimizer, done = _optimizer(network, plan.rate), epochs.start
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        for name, weights in network.named_parameters():
            weights.data = saved["network"][name]  # which may have been pruned to another shape
        optimizer.load_state_dict(saved["optimizer"])
        done = saved["epochs"]

    for epoch in range(done, epochs.stop):
        began, rng = time.process_time(), random.Random(epoch)
        groups = [
            members
            for examples in plan.lessons(epoch)
            for members in group((roughen(e, rng) for e in examples), plan.positions, rng)
        ]
        rng.shuffle(groups)
        network.train()
        for step, members in enumerate(groups):
            progress = (epoch + step / len(groups)) / plan.epochs
            warmth = min((step + 1) / WARM_UP_STEPS, 1) if epoch == epochs.start else 1
            for settings in optimizer.param_groups:
                settings["lr"] = settings["peak"] * warmth * (1 - progress)
            plan.before_step(progress)
            batch = pad(members)
            loss_of(predict(network, batch), batch, plan.loss_weights).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
        state = {"network": network.state_dict(), "optimizer": optimizer.state_dict()}
        torch.save(state | {"epochs": epoch + 1}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        seconds = f"{time.process_time() - began:.0f} s"
        print(checkpoint.stem, epoch + 1, seconds, measure(network, plan.development), flush=True)
