"""From annotated documents to entries that a person can read, in the order of time."""

DEFAULT_CONFIDENCE = 0.8
"""Links below this are doubtful. `benchmarks/timeline_accuracy.py` shows what it trades."""
