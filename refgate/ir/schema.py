"""The JSON Schema of the three published files. `make schema` writes it to schema.json."""

import json

from pydantic.json_schema import models_json_schema

from refgate.ir.entry import Entry
from refgate.ir.record import DocumentRecord
from refgate.ir.review import ReviewItem


def schema_text() -> str:
    """One schema that any published line satisfies, with a definition for each kind of line."""
    refs, schema = models_json_schema(
        [(Entry, "serialization"), (ReviewItem, "serialization"), (DocumentRecord, "serialization")]
    )
    head = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "A published line"}
    return json.dumps(
        {**head, "anyOf": list(refs.values()), **schema}, indent=1, ensure_ascii=False
    )


if __name__ == "__main__":
    print(schema_text())
