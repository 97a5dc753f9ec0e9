"""Checks of the entries against the page itself."""

from collections.abc import Callable, Iterator

from refgate.ir.draft import Document
from refgate.ir.finding import Finding
from refgate.ir.source import PageSource

VERIFIERS: tuple[Callable[[Document, PageSource], Iterator[Finding]], ...] = ()
