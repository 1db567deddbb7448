import random

from tlink.formats.corpora.alignment import Alignment


def test_sentences_are_found_in_a_book_that_has_others_between_them_and_repeats_some():
    choose = random.Random(0).choices
    sentences = [" ".join(choose([f"w{n}" for n in range(300)], k=20)) for _ in range(900)]
    sentences[700:750] = sentences[100:150]
    kept = [number for number in range(len(sentences)) if number % 7]
    source, target = "\n".join(sentences[number] for number in kept), " . ".join(sentences)
    alignment, start = Alignment(source, target), 0
    for number in kept:
        there, length = sum(len(each) + 3 for each in sentences[:number]), len(sentences[number])
        middle = sentences[number].index(" ", 30) + 1
        end = sentences[number].index(" ", middle)
        assert alignment.span(start + middle, start + end) == (there + middle, there + end)
        start += length + 1
