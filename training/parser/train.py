"""Fine-tune the encoder. It saves a checkpoint after each epoch, and resumes from it."""

import argparse
import random
import time
from collections import Counter
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from tlink.parser.bundled.features import WordFeatures
from training.corpora import DATA, expert_timeml
from training.parser import examples as data
from training.parser.network import BASE, Network

POSITIONS = 900
WARM_UP_STEPS, RECTIFYING_STEPS = 200, 600
ENCODER_RATE, HEAD_RATE = 4e-4, 2e-3
SILVER_SENTENCES = 2600
"""Machine-annotated sentences an epoch, fresh each time. The last two epochs have none."""
LOSS_WEIGHTS = {
    "upper heads": 1.0,
    "upper deprels": 1.0,
    "upper tags": 0.7,
    "lower tags": 0.3,
    "upper events": 1.0,
    "lower events": 1.0,
    "upper times": 2.0,
    "lower times": 1.5,
}


def loss_of(network: Network, batch: data.Batch) -> torch.Tensor:
    with torch.autocast("cpu", torch.bfloat16):
        scores = network(batch.ids, batch.present, batch.targets.get("heads"))
    losses = []
    for name, weight in LOSS_WEIGHTS.items():
        if (targets := batch.targets.get(name.split()[1])) is None:
            continue
        losses.append(
            weight * functional.cross_entropy(scores[name].flatten(0, 1), targets.ravel())
        )
        if name.endswith("events"):  # finding the event matters more than naming its class
            odds = scores[name][..., 1:].logsumexp(-1) - scores[name][..., 0]
            real = targets != data.IGNORE
            found = functional.binary_cross_entropy_with_logits(
                odds[real], targets[real].gt(0) * 1.0
            )
            losses.append(weight * found)
    return torch.stack(losses).sum()


@torch.no_grad()
def measure(network: Network, batches: list[data.Batch]) -> dict[str, float]:
    """Word-level development scores, to watch a run by. `benchmarks/` has the real measures."""
    right, total = Counter(), Counter()
    for batch in batches:
        with torch.autocast("cpu", torch.bfloat16):
            scores = network.eval()(batch.ids, batch.present)
        if "heads" in batch.targets:
            hits = {n: scores[f"upper {n}"].argmax(-1) == t for n, t in batch.targets.items()}
            hits["LAS with subtypes"] = hits["heads"] & hits.pop("deprels")
            right.update({name: int(hit.sum()) for name, hit in hits.items()})
            total.update(dict.fromkeys(hits, int(batch.present[:, 1:].sum())))
            continue
        for name in ("lower events", "upper events", "lower times", "upper times"):
            found = (scores[name].softmax(-1)[..., 0] < 0.5) & batch.present[:, 1:]
            marked = batch.targets[name.split()[1]] > 0
            right[name] += 2 * int((found & marked).sum())
            total[name] += int(found.sum() + marked.sum())
    return {name: round(right[name] / total[name], 4) for name in total}


def make_optimizer(network: Network) -> torch.optim.Optimizer:
    heads = set(network.heads.parameters())
    encoder = [p for p in network.parameters() if p.requires_grad and p not in heads]
    groups = [
        {"params": encoder, "peak": ENCODER_RATE},
        {"params": list(network.heads.parameters()), "peak": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True)


def train(checkpoint: Path, epochs: int) -> None:
    torch.manual_seed(0)
    features = WordFeatures(Path(hf_hub_download(BASE, "vocab.txt")))
    sentences = data.treebank("train")
    tag_counts = Counter(tag for sentence in sentences for tag in data.joint_tags(sentence))
    tags = sorted(tag for tag, count in tag_counts.items() if count >= 5)
    deprels = sorted({deprel for sentence in sentences for deprel in sentence.deprels})
    syntax = data.syntax_examples(sentences, tags, deprels)
    expert = list(data.mention_examples(expert_timeml(development=False)))
    silver = list(data.mention_examples(sorted((DATA / "tempeval3" / "silver").glob("*.tml"))))
    development = [
        data.pad(members, features)
        for examples in (
            data.syntax_examples(data.treebank("dev", ["ud-ewt"]), tags, deprels),
            data.mention_examples(expert_timeml(development=True)),
        )
        for members in data.group(examples, POSITIONS, random.Random(0))
    ]

    network = Network(len(tags), len(deprels), len(data.EVENT_LABELS))
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98))
    optimizer = make_optimizer(network)
    parts = {"network": network, "average": average, "optimizer": optimizer}
    done = steps = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, weights_only=True)
        done, steps = saved["epochs"], saved["steps"]
        for name, part in parts.items():
            part.load_state_dict(saved[name])

    for epoch in range(done, epochs):
        began, rng = time.process_time(), random.Random(epoch)
        mentions = expert + rng.sample(silver, SILVER_SENTENCES if epoch < epochs - 2 else 0)
        groups = [
            members
            for examples in (syntax, mentions)
            for members in data.group((data.roughen(e, rng) for e in examples), POSITIONS, rng)
        ]
        rng.shuffle(groups)
        network.train()
        for index, members in enumerate(groups):
            steps += 1
            remaining = 1 - (epoch + index / len(groups)) / epochs
            for group in optimizer.param_groups:
                group["lr"] = group["peak"] * min(steps / WARM_UP_STEPS, remaining)
            for layer in network.layers:
                layer.rectified = min(steps / RECTIFYING_STEPS, 1.0)
            loss_of(network, data.pad(members, features)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
            optimizer.step()
            optimizer.zero_grad()
            if steps % 8 == 0:
                average.update_parameters(network)
        state = {name: part.state_dict() for name, part in parts.items()}
        state |= {"epochs": epoch + 1, "steps": steps, "tags": tags, "deprels": deprels}
        torch.save(state, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)
        seconds = time.process_time() - began
        print(epoch + 1, f"{seconds:.0f} s", measure(average.module, development), flush=True)


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("checkpoint", type=Path)
    options.add_argument("--epochs", type=int, default=16)
    options.add_argument("--threads", type=int, default=1)
    arguments = options.parse_args()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    arguments.checkpoint.parent.mkdir(parents=True, exist_ok=True)
    train(arguments.checkpoint, arguments.epochs)
