"""Fits the weights by which an adapted model knows plain news.

python -m training.parser.news
"""

from collections import Counter

import orjson
from sklearn.linear_model import LogisticRegression

from tlink.formats.corpus import read_corpus
from tlink.parser.adapting.news import WEIGHTS, word_shares
from training.chronology.labels import HELD_OUT, read_labels
from training.corpora import DATA, is_development
from training.labels.texts import open_texts

_WORDS = 400
_LENGTHS = (500, 1_500, 20_000)


def main() -> None:
    held_out = {each.name for each in read_labels(HELD_OUT)}
    texts = [
        (text.readable, text.genre == "news")
        for name, text in open_texts().items()
        if not (is_development(name) or name in held_out)
    ]
    newswire = read_corpus([DATA / "tempeval2" / "train"]).documents
    texts += [(document.text, True) for document in newswire]
    uses = [word_shares(text[:length]) for text, _ in texts for length in _LENGTHS]
    words = [word for word, _ in Counter(w for use in uses for w in use).most_common(_WORDS)]
    fitted = LogisticRegression(C=30, fit_intercept=False, max_iter=500).fit(
        [[use.get(word, 0) for word in words] for use in uses],
        [is_news for _, is_news in texts for _ in _LENGTHS],
    )
    weights = dict(zip(words, fitted.coef_[0].round(2).tolist(), strict=True))
    WEIGHTS.write_bytes(orjson.dumps(weights))


if __name__ == "__main__":
    main()
