"""What programs may use. Everything else in the package can change between releases."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from refgate.ir.errors import RefgateError
from refgate.ir.profile import Profile, read_profile
from refgate.ir.result import Result

__all__ = ["Library", "RefgateError", "ingest_document"]


def ingest_document(
    path: str | os.PathLike[str],
    *,
    profile: str | os.PathLike[str] | None = None,
    pages: Iterable[int] | None = None,
    repair: bool = True,
    password: str | None = None,
) -> Result:
    """Run one file and write nothing. A file that is no readable PDF gives the status `failed`."""
    from refgate.library.files import printable
    from refgate.loop.options import Options
    from refgate.loop.run import run_document

    overrides = read_profile(Path(profile)) if profile else Profile()
    options = Options(overrides, None if pages is None else list(pages), repair, password)
    return run_document(Path(path).read_bytes(), printable(Path(path)), options)


class Library:
    pass
