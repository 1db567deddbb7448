"""Trains a real but weak English Stanza pipeline on a slice of EWT, with no download.

The tests use the tiny size to exercise the Stanza engine. The speed benchmark uses Stanza's own
layer sizes, since the time of a parse depends on those and not on how well they were trained.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from training.corpora import DATA

FOLDERS = Path(__file__).parents[1] / "build" / "stanza"
_PROCESSORS = ("tokenize", "mwt", "pos", "lemma", "depparse")
_TINY_LAYERS = """--hidden_dim 32 --num_layers 1 --deep_biaff_hidden_dim 32 --word_emb_dim 32
    --tag_emb_dim 16 --optim adam --lr 0.01"""


def stanza_models(size: str) -> Path:
    """The folder of the "tiny" or "full" pipeline, trained on first use."""
    folder = FOLDERS / size
    if not (
        folder / "resources.json"
    ).exists():  # the trainers change global state, hence a process
        command = [sys.executable, "-m", __spec__.name, size]
        run = subprocess.run(command, cwd=FOLDERS.parents[1], capture_output=True, text=True)
        if run.returncode:
            raise RuntimeError(f"training Stanza failed:\n{run.stderr[-3000:]}")
    return folder


def _write_slice(split: str, every: int, folder: Path) -> Path:
    """A CoNLL-U file and, beside it, the tokenizer's text, labels and multi-word tokens."""
    from stanza.utils.datasets import prepare_tokenizer_data

    blocks = (DATA / "ud-ewt" / f"{split}.conllu").read_text("utf-8").strip().split("\n\n")[::every]
    texts = [block.partition("# text = ")[2].partition("\n")[0] for block in blocks]
    paragraphs = (" ".join(texts[first : first + 5]) for first in range(0, len(texts), 5))
    stem = folder / split
    Path(f"{stem}.conllu").write_text("\n\n".join(blocks) + "\n\n", "utf-8")
    Path(f"{stem}.txt").write_text("\n\n".join(paragraphs) + "\n\n", "utf-8")
    prepare_tokenizer_data.main(
        [f"{stem}.txt", f"{stem}.conllu", "-o", f"{stem}.labels", "-m", f"{stem}.json"]
    )
    return stem


def _train(size: str) -> None:
    import torch
    from stanza.models import lemmatizer, mwt_expander, parser, tagger, tokenizer

    torch.set_num_threads(1)
    folder = FOLDERS / size
    folder.mkdir(parents=True, exist_ok=True)
    train, dev = _write_slice("train", 10, folder), _write_slice("dev", 100, folder)
    files = ["--train_file", f"{train}.conllu", "--eval_file", f"{dev}.conllu"]
    files += ["--output_file", str(folder / "predicted.conllu")]
    steps, layers = (150, _TINY_LAYERS) if size == "tiny" else (30, "")
    network = f"""--lang en --no_pretrain --no_char --word_cutoff 2 --dropout 0.1 --word_dropout 0.1
        --no_second_optim --max_steps {steps} --eval_interval {steps} {layers}"""
    splitter_files = [
        *("--txt_file", f"{train}.txt", "--label_file", f"{train}.labels"),
        *("--dev_txt_file", f"{dev}.txt", "--dev_label_file", f"{dev}.labels"),
        *("--dev_conll_gold", f"{dev}.conllu", "--mwt_json_file", f"{dev}.json"),
        *("--conll_file", str(folder / "predicted.conllu")),
    ]
    splitter = """--lang en --hidden_dim 32 --emb_dim 16 --lr0 0.01 --dropout 0.1 --unit_dropout 0.1
        --max_seqlen 300 --batch_size 16 --steps 250 --eval_steps 250"""
    expander = "--lang en --hidden_dim 16 --emb_dim 16 --lr 0.01 --num_epoch 3"
    trainers = (
        (tokenizer, splitter_files, splitter),
        (mwt_expander, [*files, "--gold_file", f"{dev}.conllu"], expander),
        (tagger, files, f"{network} --batch_size 32 --composite_deep_biaff_hidden_dim 16"),
        (lemmatizer, files, "--dict_only"),
        (parser, files, f"{network} --batch_size 300 --no_checkpoint"),
    )
    for processor, (trainer, paths, settings) in zip(_PROCESSORS, trainers, strict=True):
        saving = ["--save_dir", str(folder / "en" / processor), "--save_name", "m.pt"]
        trainer.main(["--shorthand", "en_tiny", "--cpu", *saving, *paths, *settings.split()])
    english = {"lang_name": "English", "packages": {"default": dict.fromkeys(_PROCESSORS, "m")}}
    english |= {processor: {"m": {}} for processor in _PROCESSORS}
    (folder / "resources.json").write_text(json.dumps({"en": english}))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("size", choices=["tiny", "full"])
    _train(options.parse_args().size)
