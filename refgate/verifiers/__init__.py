"""The checks that stand between an assembled document and the gate."""

from refgate.ir.draft import Document
from refgate.ir.finding import Finding
from refgate.ir.source import PageSource
from refgate.verifiers import evidence


def verify(document: Document, source: PageSource) -> list[Finding]:
    """Every doubt about a document, those of the inference first."""
    findings = list(document.doubts)
    for check in evidence.VERIFIERS:
        findings += check(document, source)
    return findings
