"""Rebuild the bundled weights for entities and pronouns. It takes about a minute."""

import numpy as np
import torch

from tlink.parser.bundled.encoder import Encoder
from tlink.parser.entities.weights import WEIGHTS, EntityWeights
from training.entities.examples import Choice, choices, encode, gum_words, labelled_words
from training.entities.fitting import fit_ranker, fit_words
from training.entities.gum import read_gum

FOLDS = 3

torch.set_num_threads(1)
torch.manual_seed(0)

encoder = Encoder()
documents = [encode(encoder, gold) for gold in read_gum("train")]
names = list(labelled_words(encoder))
words = [list(gum_words(document)) for document in documents]

# The ranker must learn how far to trust the kinds of words in documents that they have not seen.
examples: list[Choice] = []
for fold in range(FOLDS):
    others = [word for place, own in enumerate(words) if place % FOLDS != fold for word in own]
    nothing = np.zeros(0, np.float32)
    weights = EntityWeights(
        **fit_words(others + names), feature_table=nothing, antecedent_output=nothing
    )
    examples += [choice for each in documents[fold::FOLDS] for choice in choices(each, weights)]

arrays = fit_words([word for own in words for word in own] + names) | fit_ranker(examples)
halved = {name: array.astype(np.float16) for name, array in arrays.items()}
np.savez_compressed(WEIGHTS, allow_pickle=False, **halved)
