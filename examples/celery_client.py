"""Queue a batch with Celery alone: pip install 'celery[redis]'; python celery_client.py BROKER."""

import sys

from celery import Celery

app = Celery(broker=sys.argv[1], backend=sys.argv[1])
documents = [
    {"id": "a", "text": "The minister resigned on Friday.", "date": "2024-03-13"},
    {"id": "b", "text": "The dam opened in 1994.", "date": "not a date"},
]

page = app.send_task("tlink.annotate", kwargs={"documents": documents}).get(timeout=120)
while True:
    for document in page["results"]:
        print(document["id"], document["links"])
    for failure in page["failures"]:
        print(failure["id"], "failed:", failure["reason"])
    if not page["next_page_token"]:
        break
    place = {"job": page["job"]["id"], "page_token": page["next_page_token"]}
    page = app.send_task("tlink.jobs.results", kwargs=place).get(timeout=120)
