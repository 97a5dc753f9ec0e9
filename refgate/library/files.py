"""The files that a user's paths stand for."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from refgate.library.store import DATABASE

EXPORTABLE = {".doc", ".docx", ".hwp", ".hwpx", ".odt", ".rtf"}


@dataclass(slots=True)
class Listing:
    """The files of a batch, fixed at its start."""

    files: list[Path] = field(default_factory=list)
    skipped: int = 0
    to_export: list[Path] = field(default_factory=list)  # Word and HWP files among the skipped


def listing_of(paths: Iterable[Path]) -> Listing:
    """Each named file, and each PDF in or below a named folder."""
    listing = Listing()
    seen: set[Path] = set()

    def walk(folder: Path) -> None:
        if folder.resolve() in seen or (folder / DATABASE).exists():
            return
        seen.add(folder.resolve())
        for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
            if is_folder(path) and os.access(path, os.R_OK | os.X_OK):
                walk(path)
            elif is_folder(path) or (
                path.suffix.lower() == ".pdf" and not path.name.startswith("._")
            ):
                listing.files.append(path)
            else:
                listing.skipped += 1
                listing.to_export += [path] * (path.suffix.lower() in EXPORTABLE)

    for path in paths:
        if is_folder(path) and os.access(path, os.R_OK | os.X_OK):
            if (path / DATABASE).exists():  # the library is the input folder itself
                listing.files += sorted(p for p in path.iterdir() if p.suffix.lower() == ".pdf")
            walk(path)
        else:
            listing.files.append(path)
    return listing


def printable(path: Path) -> str:
    """A path as text that can be stored: composed, with bytes that are no UTF-8 escaped."""
    return unicodedata.normalize("NFC", os.fsencode(path).decode(errors="backslashreplace"))


def identity(path: Path) -> str:
    """The absolute path, at which new bytes replace a document."""
    return os.fsencode(os.path.abspath(path)).decode(errors="backslashreplace")  # noqa: PTH100


def is_folder(path: Path) -> bool:
    """Unlike `Path.is_dir`, this never raises."""
    return os.path.isdir(path)  # noqa: PTH112
