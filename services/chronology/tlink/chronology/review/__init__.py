"""A person's decisions about a timeline: how they are kept, found again and applied.

They are laid over the finished entries, so a decision costs only the entries that it touches.
`decisions` and `file` keep them; `documents` and `places` find their words; `marking` replays
them on one document, with `mending` for the dates that follow; `overlay` remakes the entries.
"""
