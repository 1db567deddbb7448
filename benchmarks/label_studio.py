"""The Label Studio round trip, against its own SDK in an environment under build/.

The SDK validates each config and task, builds and validates the annotations, and converts them to
its export formats. tlink then has to read back what was put in.
"""

import json
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.campaigns.people import careful, pair, sentence
from tlink.crowd.tasks.offline import export_items, score_results
from tlink.protocols.items import Kind
from tlink.protocols.tasks import TEMPLATES, Design, Platform

SDK = Path(__file__).parents[1] / "build" / "label-studio-sdk"
SDK_SCRIPT = """
import json, pathlib, sys
from label_studio_sdk.converter import Converter
from label_studio_sdk.label_interface import LabelInterface

for folder in pathlib.Path(sys.argv[1]).iterdir():
    config = (folder / "config.xml").read_text()
    interface = LabelInterface(config)
    interface.validate()
    tasks = json.loads((folder / "items-x3.json").read_text())
    answers = json.loads((folder / "answers.json").read_text())
    for number, (task, answer) in enumerate(zip(tasks, answers), 1):
        assert interface.validate_task(task), task
        filled = interface.load_task(task["data"])
        regions = [filled.get_control(tag).label(**value)._dict() for tag, value in answer.items()]
        annotations = [
            {"id": 3 * number + worker, "completed_by": worker, "result": regions, "lead_time": 1}
            for worker in (1, 2, 3)
        ]
        assert all(map(filled.validate_annotation, annotations)), annotations
        task.update(id=number, annotations=annotations)
    (folder / "JSON").mkdir()
    (folder / "JSON" / "result.json").write_text(json.dumps(tasks))
    for kind in ("JSON_MIN", "CSV", "TSV"):
        Converter(config, None).convert(str(folder / "JSON"), str(folder / kind), kind)
"""


def answer(design: Design, text: str) -> dict[str, dict[str, object]]:
    """What a careful annotator would put in each control."""
    controls: dict[str, dict[str, object]] = {"answer": {"choices": list(careful(text))}}
    template = TEMPLATES[design.template]
    if design.kind is not Kind.RELATIONS and template.reason_for_all:
        controls["reason"] = {"text": ["It says so."]}
    if design.kind is not Kind.RELATIONS and template.highlight and "sank" in text[21:25]:
        controls["missed"] = {"start": 21, "end": 25, "text": "sank", "labels": ["Missed"]}
    return controls


def main() -> None:
    if not SDK.exists():
        subprocess.run([sys.executable, "-m", "venv", SDK], check=True)
        subprocess.run([SDK / "bin" / "pip", "install", "-q", "label-studio-sdk"], check=True)
    designs = [Design(), *(Design(k, t) for k in (Kind.EVENTS, Kind.TIMES) for t in TEMPLATES)]
    with TemporaryDirectory() as scratch:
        trips = []
        for design in designs:
            make = pair if design.kind is Kind.RELATIONS else sentence
            items = [make(number, " 🎉 <script>") for number in range(10)]
            folder = Path(scratch, f"{design.kind}-{design.template}")
            folder.mkdir()
            files = export_items(items, design, Platform.LABEL_STUDIO)
            answers = [
                answer(design, t["data"]["text"]) for t in json.loads(files["items-x3.json"])
            ]
            for name, content in {**files, "answers.json": json.dumps(answers).encode()}.items():
                (folder / name).write_bytes(content)
            trips.append((design, items, folder))
        subprocess.run([SDK / "bin" / "python", "-c", SDK_SCRIPT, scratch], check=True)

        whole = []
        for design, items, folder in trips:
            highlighted = ("21:25",) if "missed" in answer(design, items[0].text) else ()
            for path in folder.glob("*/result.*"):
                results, report = score_results(items, design, [(path.name, path.read_bytes())])
                found = {(result.judgments, result.answer) for result in results}
                whole.append(found == {(3, careful(items[0].text) + highlighted)})
                if not whole[-1]:
                    print(f"{folder.name} as {path.parent.name}: {found}, {report}")
    print(f"{sum(whole)} of {4 * len(designs)} round trips came back whole")


if __name__ == "__main__":
    main()
