"""Time expressions: where they are (`spans`), and their TIMEX3 types and values (`values`).

To teach it a new phrase, add a word to a table in `lexicon`, or a rule to `dates`, `relative`,
`amounts` or `clock`. `grammar` composes the rules' meanings, by the operations in `algebra`.
What only looks like a time belongs in `not_dates` or `guards`.
"""

from tlink.parser.times.habits import Habits
from tlink.parser.times.spans import find_times, may_hold_time
from tlink.parser.times.values import give_values

__all__ = ["Habits", "find_times", "give_values", "may_hold_time"]
