"""The program that annotates beside an `Annotator`, on another core.

Its arguments are the paths of the model and of the tagger, which are empty for the bundled ones.
"""

import sys

from tlink.api.annotator import pipeline_of
from tlink.api.services import Services
from tlink.batching.processes import serve

if __name__ == "__main__":
    model, tagger = (argument or None for argument in sys.argv[1:])
    serve(pipeline_of(Services(tagger=tagger), model).annotate)
