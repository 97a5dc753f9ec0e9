"""The result of a document that could not be run. It needs no PDF library."""

from __future__ import annotations

from refgate.ir.errors import DocumentError
from refgate.ir.record import DocumentRecord, Status, document_id
from refgate.ir.result import Result
from refgate.ir.run import Observation, StepStatus, Stop
from refgate.loop.steps import Steps


def failed(name: str, checksum: str, error: DocumentError, steps: Steps | None = None) -> Result:
    """A result with no entries, whose record and run give the cause."""
    steps = steps or Steps(name)
    stop = Stop.INSUFFICIENT_SOURCE
    observation = Observation(
        status=StepStatus.ERROR,
        summary=str(error),
        error_type=error.error_type,
        stop_condition=stop,
    )
    steps.add("guard", observation)
    record = DocumentRecord(
        document_id=document_id(checksum),
        document=name,
        paths=[name],
        sha256=checksum,
        error=str(error),
        status=Status.FAILED,
    )
    return Result(record=record, run=steps.end(stop))
