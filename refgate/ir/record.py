"""One line of documents.jsonl."""

from enum import StrEnum

from pydantic import BaseModel, Field

from refgate.ir.entry import SCHEMA_VERSION


class Status(StrEnum):
    """How far a document got."""

    COMPLETE = "complete"
    NEEDS_REVIEW = "needs_review"
    PARTIAL = "partial"
    FAILED = "failed"
    NO_ENTRIES = "no_entries"


class Counts(BaseModel):
    """What became of a document's entries and words."""

    approved: int = Field(default=0, description="Entries in approved.jsonl.")
    held: int = Field(default=0, description="Drafts that wait for a review item.")
    review_items: int = Field(default=0, description="Lines in review-needed.jsonl.")
    repairs: int = Field(default=0, description="Proposals of repair tools that were accepted.")
    words: int = Field(default=0, description="Words on the pages read, hidden ones included.")
    words_in_entries: int = Field(default=0, description="Words in approved or held entries.")
    words_set_aside: dict[str, int] = Field(
        default={}, description="Words that belong to no entry, by reason."
    )
    words_unaccounted: int = Field(default=0, description="Words that are neither.")


class DocumentRecord(BaseModel):
    """One source, so that a reader can tell "not there" from "not yet"."""

    schema_version: int = Field(default=SCHEMA_VERSION, description="The format of this line.")
    document_id: str = Field(description="The identity of the source, from its bytes.")
    document: str = Field(description="The path as it was given, for people.")
    paths: list[str] = Field(description="Every path at which these bytes were seen.")
    sha256: str = Field(description="The checksum of the source.")
    title: str | None = Field(default=None, description="The title that the document gives itself.")
    pages: int = Field(default=0, description="How many pages the file has.")
    pages_read: int = Field(default=0, description="How many of them were read.")
    counts: Counts = Field(default=Counts(), description="What became of its entries and words.")
    error: str | None = Field(default=None, description="Why it is failed or partial.")
    status: Status = Field(description="How far it got.")


def document_id(sha256: str) -> str:
    """The identity of the source that has this checksum."""
    return sha256[:16]
