"""The three published files, derived from the store."""

from refgate.library.store import Store, replacing

IN_ORDER = (
    "SELECT t.line FROM (SELECT id FROM documents WHERE id = ?) d "
    "JOIN {} t ON t.document_id = d.id {} ORDER BY t.position"
)
FILES = {
    "approved.jsonl": IN_ORDER.format("entries", "WHERE t.approved"),
    "review-needed.jsonl": IN_ORDER.format("items", ""),
    "documents.jsonl": "SELECT line FROM documents WHERE id = ?",
}


def publish(store: Store) -> None:
    """Replace each file atomically, unless it is up to date."""
    with store.transaction():
        current = store.one("SELECT published = revision FROM state")
        if current and all((store.folder / name).exists() for name in FILES):
            return
        ids = store.column("SELECT id FROM documents WHERE current ORDER BY name, id")
        for name, query in FILES.items():
            with replacing(store.folder / name) as file:
                for document_id in ids:
                    file.writelines(
                        f"{line}\n".encode() for (line,) in store.sql.execute(query, [document_id])
                    )
        store.sql.execute("UPDATE state SET published = revision")
