"""The steps of a run, written down as they end."""

from __future__ import annotations

from time import perf_counter

from refgate.ir.run import LoopRun, LoopStep, Observation, Stop, Usage


class Steps:
    """A run in the making. Each step is charged the time since the one before it."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._steps: list[LoopStep] = []
        self._since = perf_counter()

    def add(
        self, name: str, observation: Observation, usage: Usage | None = None, round: int = 0
    ) -> None:
        """Write down a step that has just ended."""
        now = perf_counter()
        usage = (usage or Usage()).model_copy(update={"seconds": round_time(now - self._since)})
        self._steps.append(LoopStep(name=name, round=round, observation=observation, usage=usage))
        self._since = now

    def end(self, stop: Stop) -> LoopRun:
        """The finished run."""
        return LoopRun(subject=self._subject, steps=self._steps, stop_condition=stop)


def round_time(seconds: float) -> float:
    """To a tenth of a millisecond, which keeps a trace readable."""
    return round(seconds, 4)


def counted(count: int, noun: str) -> str:
    """'1 page', '2 pages', '3 entries'."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + "s"
    return f"{count:,} {noun if count == 1 else plural}"
