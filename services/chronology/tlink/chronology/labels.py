"""The words that open a date's label, where it is no plain period."""

from tlink.document.model import Relation

BOUND_WORDS = {
    Relation.BEFORE: "before ",
    Relation.BEFORE_OR_OVERLAP: "up to ",
    Relation.OVERLAP_OR_AFTER: "from ",
    Relation.AFTER: "after ",
    Relation.VAGUE: "unclear against ",
}
WINDOW = "between "
"""For what is only known to lie between two other dates."""
AS_OF = "as of "


def as_window(label: str) -> str:
    """Turns "May to June" into "between May and June"."""
    return WINDOW + label.replace(" to ", " and ")
