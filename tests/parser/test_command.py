"""`tlink parse`, and the text and CoNLL-U readers behind it."""

import json

import pytest

from tlink.formats.corpora.conllu import read_conllu
from tlink.runtime.errors import InputError

CONLLU = """# newdoc id = a
1\tWe\t_\t_\t_\t_\t_\t_\t_\t_
2-3\tdidn't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdid\t_\t_\t_\t_\t_\t_\t_\t_
3\tn't\t_\t_\t_\t_\t_\t_\t_\t_
4\tvote\t_\t_\t_\t_\t_\t_\t_\t_
4.1\tghost\t_\t_\t_\t_\t_\t_\t_\t_
5\tin\t_\t_\t_\t_\t_\t_\t_\t_
6\t1994\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
7\t.\t_\t_\t_\t_\t_\t_\t_\t_
"""


def test_json_has_sentences_and_both_subtrees(tlink):
    result = tlink(
        "parse", "-", "--date", "2024-03-13", "--format", "json", stdin="It rained on Friday."
    )
    record = json.loads(result.stdout)
    assert [word["head"] for word in record["sentences"][0]["words"]] == [2, 0, 4, 2, 2]
    assert record["times"][0]["value"] == "2024-03-08"
    assert record["pairs"] == [
        {
            "event": "e1",
            "time": "t1",
            "level": 0,
            "path_tree": "(root rained (obl (case on) friday))",
            "time_tree": "(obl friday)",
        }
    ]


def test_conllu_keeps_its_words_and_gains_a_tree(tlink, tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    result = tlink("parse", tmp_path / "a.conllu", "--format", "conllu")
    (document,) = read_conllu(result.stdout, "output")
    assert document.text == "We didn't vote in 1994."
    assert document.sentences[0].words == ["We", "did", "n't", "vote", "in", "1994", "."]
    assert document.sentences[0].heads == [3, 3, 3, -1, 5, 3, 3]


def test_a_tree_in_the_input_is_predicted_again(tlink, tmp_path):
    wrong = "1\tIt\tx\tX\tX\t_\t0\troot\t_\t_\n2\trained\tx\tX\tX\t_\t1\tdep\t_\t_\n"
    (tmp_path / "a.conllu").write_text(wrong)
    (document,) = read_conllu(
        tlink("parse", tmp_path / "a.conllu", "--format", "conllu").stdout, ""
    )
    assert document.sentences[0].heads == [1, -1]


def test_bad_conllu_names_its_line():
    with pytest.raises(InputError, match=r"a\.conllu, line 2.* has 1"):
        list(read_conllu("# text = We\n1 We _ _ _ _ _ _ _ _\n", "a.conllu"))
