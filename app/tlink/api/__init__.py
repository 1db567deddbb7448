"""The Python API.

>>> from tlink.api import annotate
>>> annotate("The dam opened in 1994.").times[0].value
'1994'
"""

from tlink.api.annotator import Annotator, annotate
from tlink.api.services import open_parser

__all__ = ["Annotator", "annotate", "open_parser"]
