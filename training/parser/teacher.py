"""The teacher: the first eight layers of RoBERTa, too slow to ship but better at every head."""

from functools import cache

import torch
from torch import nn
from transformers import AutoModel, AutoTokenizer

from training.parser.examples import STORY_SIZES, Batch, Labels
from training.parser.heads import Heads, Scores

BASE = "FacebookAI/roberta-base"
LAYERS, FROZEN_LAYERS = 8, 2
_PIECES_A_WORD = 3
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "_": "--"}


class Teacher(nn.Module):
    def __init__(self, labels: Labels) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.encoder = AutoModel.from_pretrained(
            BASE,
            num_hidden_layers=LAYERS,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,  # three epochs are too few to overfit, and dropout is slow
            attention_probs_dropout_prob=0.0,
            attn_implementation="eager",
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN_LAYERS].requires_grad_(False)
        sizes = labels.sizes | STORY_SIZES | {"open_events": len(labels.events)}
        self.heads = Heads(self.encoder.config.hidden_size, labels, sizes)
        self.pieces = cache(self._pieces)

    def _pieces(self, word: str) -> list[int]:
        word = _SPELLINGS.get(word, word).replace("’", "'")
        glued = word in ",.;:?!)%" or word.lower() in ("'s", "'re", "'ve", "'ll", "'d", "'m")
        pieces = self.tokenizer.encode(word if glued else f" {word}", add_special_tokens=False)
        return pieces[: _PIECES_A_WORD - 1] + pieces[_PIECES_A_WORD - 1 :][-1:]

    def forward(self, batch: Batch) -> Scores:
        return self.heads(self.encode(batch), batch, 0.15)

    def encode(self, batch: Batch) -> torch.Tensor:
        """A vector a position. A word is its first piece, and the start token is the root."""
        rows, firsts = [], torch.zeros(batch.present.shape, dtype=torch.long)
        for number, words in enumerate(batch.words):
            row, starts = [self.tokenizer.bos_token_id], []
            for word in words:
                starts.append(len(row))
                row += self.pieces(word)
            firsts[number, 1 : len(words) + 1] = torch.tensor(starts)
            rows.append(torch.tensor([*row, self.tokenizer.eos_token_id]))
        ids = nn.utils.rnn.pad_sequence(rows, True, self.tokenizer.pad_token_id)
        hidden = self.encoder(ids, ids != self.tokenizer.pad_token_id).last_hidden_state
        return hidden[torch.arange(len(rows))[:, None], firsts]
