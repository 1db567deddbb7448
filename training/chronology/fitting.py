"""Trains the dating network, a few documents a step."""

import random
import time
from collections import Counter
from collections.abc import Iterator

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, nll_loss
from torch.optim.lr_scheduler import OneCycleLR
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from training.chronology.examples import Example
from training.chronology.network import BARRED, DatingNetwork

EPOCHS, DOCUMENTS_A_STEP = 14, 4
_NARROWEST_MATRIX = 48
_BLOCK = 32
LOSS_WEIGHTS = {
    "happenings": 0.3,
    "entries": 0.7,
    "readings": 1.0,
    "guesses": 0.3,
    "periods": 1.0,
    "statuses": 0.7,
    "key": 0.5,
}


def losses(network: DatingNetwork, example: Example) -> Iterator[tuple[str, Tensor]]:
    """Each task's loss on one document, summed over its words, times or events."""
    inputs = _padded(example.words)
    with torch.autocast("cpu", torch.bfloat16):
        padded = network.words(**inputs)
    vectors, happenings = (rows[: len(example.words["tags"])].float() for rows in padded)
    sentences = vectors[example.sentence_rows]
    nodes, entries = network.context(vectors, example.owners, sentences, example.sentence_features)
    yield "happenings", _binary(happenings, example.is_entry[-len(happenings) :])
    yield "entries", _binary(entries, example.is_entry)
    if asked := example.readings:
        chances = network.readings(
            nodes[asked["times"]], nodes[asked["references"]], asked["features"]
        )
        yield "readings", _any_of(chances, asked["right"])
    if asked := example.events:
        guesses, periods, statuses, key = network.events(
            *(nodes[asked["events"]], nodes[asked["anchors"]], asked["slots"]),
            *(asked["features"].float(), asked["allowed"], asked["periods"], asked["ties"]),
            *(asked["voices"], asked["ruled"]),
        )
        yield "guesses", _any_of(guesses, asked["right"])
        yield "periods", _any_of(periods, asked["right"])
        yield "statuses", nll_loss(statuses, asked["statuses"], reduction="sum")
        yield "key", _binary(key, asked["is_key"])


def _padded(words: dict[str, Tensor]) -> dict[str, Tensor]:
    """With empty sentences after the last, up to one of a few sizes: see `set_up_torch`."""
    count = len(words["tags"])
    added = torch.arange(count, count + -count % _BLOCK)
    ends = {name: rows.new_zeros(len(added), *rows.shape[1:]) for name, rows in words.items()}
    ends |= {"parents": added, "roots": added}
    padded = {name: torch.cat([rows, ends[name]]) for name, rows in words.items()}
    return padded | {"lower": padded["lower"].float()}


def _binary(logits: Tensor, targets: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits, targets, reduction="sum")


def _any_of(log_chances: Tensor, right: Tensor) -> Tensor:
    return -log_chances.masked_fill(~right, BARRED).logsumexp(-1).sum()


@torch.no_grad()
def measure(network: DatingNetwork, examples: list[Example]) -> dict[str, float]:
    """Each task's loss for a label, to watch a run by."""
    totals: Counter[str] = Counter()
    for example in examples:
        totals.update({name: float(loss) for name, loss in losses(network.eval(), example)})
    labels = sum(float(example.is_entry.sum()) for example in examples)
    return {name: round(total / labels, 3) for name, total in totals.items()}


def _optimizers(network: DatingNetwork) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers, which then do better on new documents, and AdamW for the rest."""
    weights = (each.weight for each in network.modules() if isinstance(each, nn.Linear))
    hidden = dict.fromkeys(each for each in weights if min(each.shape) >= _NARROWEST_MATRIX)
    others = [each for each in network.parameters() if each not in hidden]
    return [
        torch.optim.Muon(list(hidden), 6e-3, weight_decay=0.3, adjust_lr_fn="match_rms_adamw"),
        torch.optim.AdamW(others, 3e-3, weight_decay=0.1, fused=True),
    ]


def fit(training: list[Example], validation: list[Example], epochs: int = EPOCHS) -> DatingNetwork:
    """The running average of the network's weights, which scores better than the last ones."""
    network, rng = DatingNetwork(), random.Random(0)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.99))
    steps = len(training) // DOCUMENTS_A_STEP
    schedules = [
        OneCycleLR(
            optimizer,
            optimizer.defaults["lr"],
            epochs * steps,
            pct_start=0.05,
            anneal_strategy="linear",
            cycle_momentum=False,
        )
        for optimizer in _optimizers(network)
    ]
    for epoch in range(epochs):
        began, order = time.process_time(), rng.sample(training, len(training))
        network.train()
        for step in range(steps):
            for example in order[step * DOCUMENTS_A_STEP : (step + 1) * DOCUMENTS_A_STEP]:
                loss = sum(LOSS_WEIGHTS[name] * part for name, part in losses(network, example))
                # A long document counts for more than a short one, but not in proportion.
                (loss / (10 + example.is_entry.sum()).sqrt()).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 30.0, foreach=True)
            for schedule in schedules:
                schedule.optimizer.step()
                schedule.step()
            network.zero_grad()
            if step % 4 == 0:
                average.update_parameters(network)
        seconds = f"{time.process_time() - began:.0f} s"
        print(epoch + 1, seconds, measure(average.module, validation), flush=True)
    return average.module.eval()
