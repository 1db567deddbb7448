"""What the readers of web pages, PDFs, Word files and e-mail find in a file."""

from dataclasses import dataclass, field

from tlink.document.model import Block, Message


@dataclass(slots=True)
class Extract:
    """One text of a file, with the dates that the file states, spelled as they are there.

    `part` names the text where a file holds several. `published` is when it was published or sent.
    `created` is when a program made the file, which says less. `byline` is what stands under
    the headline, in case `text` leaves it out. `pages` are the offsets at which the pages begin.
    `unread` names each part that was passed over, in a clause: "2 pictures were not read".
    """

    text: str
    part: str = ""
    published: str | None = None
    created: str | None = None
    byline: str = ""
    pages: list[int] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    message: Message | None = None
    unread: list[str] = field(default_factory=list)
