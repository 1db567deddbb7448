"""The Python API: a function for what each command does.

>>> from tlink.api import annotate
>>> annotate("The dam opened in 1994.").times[0].value
'1994'

`__init__.pyi` lists the names. Each is imported on first use, so only what is called is loaded.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
