"""A campaign's items on a real server of Label Studio's free edition, with four annotators.

`python -m benchmarks.label_studio_server [ENVIRONMENT]` installs Label Studio in that virtual
environment, by default one under build/. Each annotator signs up, and takes the tasks that Label
Studio hands them until it has no more.
"""

import os
import secrets
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

from tests.campaigns.people import GOLD, ITEMS, careful
from tests.processes import free_port
from tlink.crowd.endpoints.label_studio import LabelStudio
from tlink.crowd.tasks.offline import export_items, score_results
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design, Platform

ENVIRONMENT = Path(__file__).parents[1] / "build" / "label-studio"
NO_CALLS_HOME = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


@contextmanager
def label_studio(environment: Path):
    """Gives the address of a new, empty server."""
    python = environment / "bin" / "python"
    if not environment.exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "label-studio"], check=True)
    (manage,) = environment.glob("lib/*/site-packages/label_studio/manage.py")
    address = f"127.0.0.1:{free_port()}"
    with TemporaryDirectory() as data:
        settings = {
            "env": {
                "PATH": os.environ["PATH"],
                "HOME": data,
                "BASE_DATA_DIR": data,
                **NO_CALLS_HOME,
            },
            "stdout": subprocess.DEVNULL,
        }
        subprocess.run([python, manage, "migrate"], check=True, **settings)
        with subprocess.Popen(
            [python, manage, "runserver", "--noreload", address],
            stderr=subprocess.DEVNULL,
            **settings,
        ) as server:
            try:
                while server.poll() is None:
                    with suppress(requests.ConnectionError):
                        requests.get(f"http://{address}/health", timeout=60)
                        break
                    time.sleep(1)
                yield f"http://{address}"
            finally:
                server.terminate()


def sign_up(url: str, name: str) -> requests.Session:
    session = requests.Session()
    session.get(f"{url}/user/signup/")
    form = {
        "email": f"{name}@example.org",
        "password": secrets.token_hex(8),
        "how_find_us": "Other",
        "elaborate": "-",
    }
    session.post(
        f"{url}/user/signup/", form | {"csrfmiddlewaretoken": session.cookies["csrftoken"]}
    )
    session.headers["X-CSRFToken"] = session.cookies["csrftoken"]
    session.get(f"{url}/api/current-user/whoami").raise_for_status()
    return session


def annotate_next(session: requests.Session, url: str, project: str, kind: Kind) -> bool:
    """Answers the task that Label Studio hands out, if there is one."""
    if (reply := session.get(f"{url}/api/projects/{project}/next/")).status_code == 404:
        return False
    task = reply.json()
    labels = answer_to(kind, task["data"]["text"])
    result = {
        "from_name": "answer",
        "to_name": "shown",
        "type": "choices",
        "value": {"choices": labels},
    }
    session.post(
        f"{url}/api/tasks/{task['id']}/annotations/", json={"result": [result]}
    ).raise_for_status()
    return True


def answer_to(kind: Kind, text: str) -> tuple[str, ...]:
    return GOLD.get(text) or (("2019-05-03",) if kind is Kind.DATES else careful(text))


def main() -> None:
    with label_studio(Path(sys.argv[1]) if sys.argv[1:] else ENVIRONMENT) as url:
        team = [sign_up(url, name) for name in ("ann", "bo", "cy", "dee")]
        studio = LabelStudio(url, team[0].post(f"{url}/api/token/").json()["token"])
        for kind in Kind:
            items, design = [ITEMS[kind](number) for number in range(3)], Design(kind)
            (link,) = studio.publish(kind, export_items(items, design, Platform.LABEL_STUDIO))
            project = link.split("/")[-2]
            while sum(annotate_next(session, url, project, kind) for session in team):
                pass
            results, report = score_results(items, design, studio.results(kind))
            right = sum(each.answer == answer_to(kind, each.item.text) for each in results)
            counts = dict(Counter(each.judgments for each in results))
            print(f"{kind}: {right} of {len(items)} right; items by judgments {counts}; {report}")


if __name__ == "__main__":
    main()
