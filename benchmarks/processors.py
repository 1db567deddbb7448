"""Whether the int8 parser gives the same answers on a processor without VNNI.

Valgrind runs the command on an emulated AVX2 processor that has neither AVX-512 nor VNNI, so ONNX
Runtime picks its older integer kernels, whose sums can saturate. It fails if, on either
processor, a document is parsed otherwise in a batch than alone.
"""

import json
import subprocess
import sys

from benchmarks.news import articles
from tlink.cli.output import print_table

ARTICLES = 6
SCRIPT = """
import json, sys
from numpy._core._multiarray_umath import __cpu_features__ as features
from tlink.document import Document
from tlink.parser.parser import Parser
parser, documents = Parser(), [Document("a", text) for text in json.load(sys.stdin)]
parsed = parser.parse(documents, vectors=True)
if parsed != [parser.parse([document], vectors=True)[0] for document in documents]:
    sys.exit("a document's result depends on its batch")
print(json.dumps({
    "processor": [name for name in ("AVX2", "AVX512F", "AVX512VNNI") if features[name]],
    "tags": [tag for d in parsed for s in d.sentences for tag in s.xpos],
    "arcs": [f"{arc}" for d in parsed for s in d.sentences for arc in zip(s.heads, s.deprels)],
    "events": [f"{n} {e.start} {e.end}" for n, d in enumerate(parsed) for e in d.events],
    "times": [f"{n} {t.start} {t.end} {t.value}" for n, d in enumerate(parsed) for t in d.times],
}))
"""


def main() -> None:
    texts = json.dumps([document.text for document in articles(ARTICLES)])
    native, emulated = (
        json.loads(
            subprocess.check_output([*prefix, sys.executable, "-c", SCRIPT], input=texts, text=True)
        )
        for prefix in ([], ["valgrind", "--quiet", "--tool=none"])
    )
    print(f"This processor: {native['processor']}. Emulated: {emulated['processor']}.")
    rows = [
        [
            name,
            len(native[name]),
            sum(a != b for a, b in zip(native[name], emulated[name], strict=True)),
        ]
        for name in ("tags", "arcs")
    ]
    rows += [
        [name, len(native[name]), len({*native[name]} ^ {*emulated[name]})]
        for name in ("events", "times")
    ]
    print_table(["", "count", "different"], rows)


if __name__ == "__main__":
    main()
