"""The record of one bounded loop: its steps, what each observed, and why it stopped."""

from enum import StrEnum

from pydantic import BaseModel, Field

from refgate.ir.errors import ErrorType
from refgate.ir.region import Region


class StepStatus(StrEnum):
    """How a step went."""

    SUCCESS = "success"
    WARNING = "warning"
    ERROR = "error"


class Stop(StrEnum):
    """Why a loop ended. Only the first is success."""

    VERIFIED = "verified"
    ATTEMPTS_EXHAUSTED = "attempts_exhausted"
    SAME_FAILURE_TWICE = "same_failure_twice"
    BUDGET_EXHAUSTED = "budget_exhausted"
    INSUFFICIENT_SOURCE = "insufficient_source"


class Observation(BaseModel):
    """What every step reports, whatever it does."""

    status: StepStatus = Field(default=StepStatus.SUCCESS, description="How the step went.")
    summary: str = Field(description="What happened, in one line.")
    confidence: float | None = Field(
        default=None, ge=0, le=1, description="That of its weakest result; null if it has none."
    )
    artifacts: list[str] = Field(default=[], description="The names of what it made.")
    next_actions: list[str] = Field(default=[], description="What should happen next.")
    evidence_refs: list[Region] = Field(default=[], description="The regions that it rests on.")
    error_type: ErrorType | None = Field(default=None, description="The class of its failure.")
    stop_condition: Stop | None = Field(default=None, description="Set where it ends a loop.")


class Usage(BaseModel):
    """What was spent."""

    seconds: float = Field(default=0, description="Time by the clock.")
    model_calls: int = Field(default=0, description="Requests to remote models, retries included.")
    retries: int = Field(default=0, description="Requests that repeated one that had failed.")
    regions_sent: int = Field(default=0, description="Regions that were sent to an endpoint.")
    cost: float = Field(default=0, description="In the currency of the configured prices.")

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: spent + getattr(other, name) for name, spent in self})

    def __sub__(self, other: "Usage") -> "Usage":
        return Usage(**{name: spent - getattr(other, name) for name, spent in self})


class LoopStep(BaseModel):
    """One stage, or one try of one repair tool."""

    name: str = Field(description="The stage, such as read or verify, or repair:TOOL.")
    round: int = Field(default=0, description="The round of repair; 0 before the first.")
    observation: Observation = Field(description="What it reported.")
    usage: Usage = Field(default=Usage(), description="What it spent.")


class LoopRun(BaseModel):
    """One pass over one input. It holds times, so it is stored and never published."""

    subject: str = Field(description="What it ran on, for people.")
    steps: list[LoopStep] = Field(default=[], description="In the order in which they ran.")
    stop_condition: Stop = Field(description="Why it ended.")

    @property
    def usage(self) -> Usage:
        """What all its steps spent."""
        return sum((step.usage for step in self.steps), Usage())
