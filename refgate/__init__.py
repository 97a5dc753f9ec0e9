"""Reference documents in; approved entries and a review list out."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from refgate.version import VERSION

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # before anything can load onnxruntime

if TYPE_CHECKING:
    from refgate.api import Library, ingest_document
    from refgate.ir.errors import RefgateError

__all__ = ["Library", "RefgateError", "__version__", "ingest_document"]
__version__ = VERSION


def __getattr__(name: str) -> object:
    """The public names load on first use, so that the command line starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'refgate' has no attribute {name!r}")
    return getattr(import_module("refgate.api"), name)
