"""brat's and INCEpTION's exports."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.formats.corpus import read_corpus
from tlink.runtime.errors import InputError, LimitError, TlinkError

TEXT = "🙂 She fell ill on 3 May.\nA rash came later."
ANN = """T1\tEVENT 6 14\tfell ill
T2\tTIMEX3 18 23\t3 May
A1\tvalue T2 2021-05-03
T3\tSign 27 31\trash
E1\tSign:T3
T4\tPerson 2 5\tShe
R1\tCONTAINS Arg1:T2 Arg2:T1\t
R2\tAFTER Arg1:E1 Arg2:T1
#1\tAnnotatorNotes T1\tunsure
"""
TSV = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue|coarseValue
#T_SP=webanno.custom.Mention|kind|value
#T_RL=webanno.custom.Order|label|BT_webanno.custom.Mention


#Text=🙂 She fell ill on 3 May.
1-1\t0-2\t🙂\t_\t_\t_\t_\t_\t_\t
1-2\t3-6\tShe\tPRP\t*\tPerson\t*\t_\t_\t
1-3\t7-11\tfell\t_\t_\tEvent[1]\t*[1]\tDURING\\_INV|AFTER\t1-6[2_1]|2-2[0_1]\t
1-4\t12-15\till\t_\t_\tEvent[1]\t*[1]\t_\t_\t
1-5\t16-18\ton\t_\t_\t_\t_\t_\t_\t
1-6\t19-20\t3\t_\t_\tTime[2]\t2021-05-03[2]\t_\t_\t
1-7\t21-24\tMay\t_\t_\tTime[2]\t2021-05-03[2]\t_\t_\t
1-8\t24-25\t.\t_\t_\t_\t_\t_\t_\t

#Text=A rash came later.
2-1\t26-27\tA\t_\t_\t_\t_\t_\t_\t
2-2\t28-32\trash\t_\t_\tEvent\t*\t_\t_\t
"""
XMI = """<?xml version="1.0" encoding="UTF-8"?>
<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:cas="http:///uima/cas.ecore"
 xmlns:type="http:///de/tudarmstadt/ukp/dkpro/core/api/segmentation/type.ecore"
 xmlns:custom="http:///webanno/custom.ecore" xmi:version="2.0">
<type:Token xmi:id="9" sofa="1" begin="3" end="6"/>
<custom:EVENT xmi:id="2" sofa="1" begin="7" end="15"/>
<custom:TIMEX3 xmi:id="3" sofa="1" begin="19" end="24" value="2021-05-03"/>
<custom:EVENT xmi:id="4" sofa="1" begin="28" end="32"/>
<custom:Person xmi:id="5" sofa="1" begin="3" end="6"/>
<custom:TLINK xmi:id="6" sofa="1" begin="7" end="15" Governor="3" Dependent="2" type="CONTAINS"/>
<custom:TLINK xmi:id="7" sofa="1" begin="7" end="15" Governor="4" Dependent="2" type="AFTER"/>
<cas:Sofa xmi:id="1" sofaString="🙂 She fell ill on 3 May.&#10;A rash came later."/>
</xmi:XMI>
"""
EXPORTS = {
    "brat": {"a.txt": TEXT, "a.ann": ANN, "annotation.conf": "[entities]"},
    "brat on Windows": {"a.txt": TEXT.replace("\n", "\r\n"), "a.ann": ANN.replace("\n", "\r\n")},
    "tsv": {"a.tsv": TSV},
    "xmi": {"a.xmi": XMI, "TypeSystem.xml": "<typeSystemDescription/>"},
}


def read(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content.encode())
    return read_corpus([folder])


@pytest.mark.parametrize("export", EXPORTS)
def test_every_export_gives_the_same_labels(export, tmp_path):
    corpus = read(tmp_path, EXPORTS[export])
    (document,) = corpus.documents
    words = {each.id: each.text for each in (*document.events, *document.times)}
    assert (document.id, document.text.split()) == ("a", TEXT.split())
    assert list(words.values()) == ["fell ill", "rash", "3 May"]
    assert document.times[0].value == "2021-05-03"
    links = [(*map(words.get, k.ids), k.relation) for k in (*document.links, *document.event_links)]
    assert links == [("fell ill", "3 May", "OVERLAP"), ("rash", "fell ill", "AFTER")]
    assert corpus.skipped["spans marked Person, which is neither Event nor Time"] == 1


def test_a_text_that_nobody_has_annotated_teaches_nothing(tmp_path):
    (document,) = read(tmp_path, {"a.txt": TEXT, "a.ann": ""}).documents
    assert not (document.events_given or document.times_given)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.ann": ANN}, "need their text"),
        ({"a.ann": ANN, "a.txt": f"Note: {TEXT}"}, "changed since"),
        ({"a.ann": "T1 EVENT", "a.txt": TEXT}, "line 1"),
        ({"a.xmi": XMI.replace('end="32"', 'end="320"')}, "not within its text"),
        ({"a.tsv": TSV.replace("2-1\t26-27", "2-1\t6-7")}, "overlaps"),
    ],
)
def test_a_fault_is_refused_with_its_cause(files, cause, tmp_path):
    with pytest.raises(TlinkError, match=cause):
        read(tmp_path, files)


@given(st.sampled_from(["a.ann", "a.tsv", "a.xmi"]), st.data())
def test_a_damaged_export_is_read_soundly_or_refused(tmp_path_factory, name, data):
    content = {"a.ann": ANN, "a.tsv": TSV, "a.xmi": XMI}[name]
    place = data.draw(st.integers(0, len(content)))
    damaged = content[:place] + data.draw(st.text("0[]|\t\n_-", max_size=2)) + content[place + 2 :]
    with suppress(InputError, LimitError):
        for each in read(tmp_path_factory.mktemp("c"), {"a.txt": TEXT, name: damaged}).documents:
            assert all(each.text[e.start : e.end] == e.text for e in each.events)
