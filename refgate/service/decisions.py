"""Routes that match and judge a user's answers."""

from base64 import b64decode
from typing import Any, Self

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field, model_validator

from refgate.decide.grading import Given, Grading, Input, Match
from refgate.decide.inputs import read_input, read_list
from refgate.decide.match import match
from refgate.decide.records import Confirmation
from refgate.ir.errors import RefgateError
from refgate.service.context import Library, Served
from refgate.service.references import One

router = APIRouter()
EXAMPLES: list[Any] = [
    {"document": "answer-key.pdf", "key": "3", "answer": "(a)"},
    {"text": "Coastal Navigation Quiz\n1. B 2. C"},
]


class Question(BaseModel):
    """One input: a key with an answer, a typed list, or a file."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [*EXAMPLES]})

    key: str | None = Field(default=None, max_length=1000, description="With `answer`.")
    answer: str = Field(default="", max_length=10_000, description="Empty if none was given.")
    text: str | None = Field(default=None, max_length=1_000_000, description="A typed list.")
    file: str | None = Field(default=None, description="A CSV, XLSX, PDF or picture, in Base64.")
    name: str = Field(default="upload.csv", max_length=200, description="The file's name.")
    document: str | None = Field(
        default=None, max_length=1000, description="The reference, if it is known."
    )
    series: str | None = Field(default=None, max_length=1000, description="The series in it.")
    scope: list[str] = Field(default=[], max_length=10, description="Its headings.")

    @model_validator(mode="after")
    def _one_input(self) -> Self:
        if sum(each is not None for each in (self.key, self.text, self.file)) != 1:
            raise ValueError("give exactly one of key, text and file")
        return self

    def read(self, library: Served) -> Input:
        """The input, normalised."""
        if self.key is not None:
            return Input(
                kind="answer", name="one answer", answers=[Given(key=self.key, text=self.answer)]
            )
        if self.text is not None:
            return read_list(self.text)
        try:
            data = b64decode(self.file or "", validate=True)
        except ValueError:
            raise RefgateError("The file is not in Base64.") from None
        with library.mupdf:
            return read_input(self.name, data)


@router.post("/match-input")
def match_input(library: Library, asked: Question) -> Match:
    """Which reference the input belongs to."""
    return match(library.store, asked.read(library), asked.document, asked.series, asked.scope)


@router.post("/decide")
def decide(library: Library, asked: Question) -> Grading:
    """Judge each answer, with the evidence."""
    return library.grader.grade(asked.read(library), asked.document, asked.series, asked.scope)


@router.get("/gradings/{grading_id}")
def grading(library: Library, grading_id: str) -> One[Grading]:
    """An earlier grading. A verdict whose reference has changed since is marked stale."""
    return One(item=library.grader.stored(grading_id), revision=library.store.revision)


@router.post("/gradings/{grading_id}/confirm")
def confirm(library: Library, grading_id: str, said: Confirmation) -> One[Grading]:
    """Settle a grading's context, or one result's reading or verdict."""
    return One(item=library.grader.confirm(grading_id, said), revision=library.store.revision)
