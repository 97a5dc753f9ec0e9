"""Kill a batch at random moments, and feed it corrupted files.

python -m benchmarks.survival --kills 50 --corruptions 1000
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

SAMPLES = Path(__file__).parents[1] / "samples"
FILES = ("approved.jsonl", "review-needed.jsonl", "documents.jsonl")
REFGATE = [sys.executable, "-c", "from refgate.cli import main; main()"]


def command(folder, library, *options):
    return [*REFGATE, "ingest", str(folder), "--library", str(library), "--no-repair", *options]


def published(library):
    return [(library / name).read_bytes() for name in FILES]


def ingested(folder, library, *options):
    done = subprocess.run(
        command(folder, library, *options), capture_output=True, text=True, check=False
    )
    assert done.returncode in (0, 1) and "Traceback" not in done.stderr, done.stderr
    return published(library)


def kills(folder, scratch, count, seed=0):
    """How many of `count` killed and resumed batches published what an undisturbed one does."""
    chance, start = random.Random(seed), time.monotonic()
    expected = ingested(folder, scratch / "undisturbed", "--jobs", "1")
    whole, same = time.monotonic() - start, 0
    for n in range(count):
        library = scratch / f"killed-{n}"
        with subprocess.Popen(
            command(folder, library, "--jobs", "2"), stdout=subprocess.DEVNULL
        ) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(chance.uniform(0.15, 1) * whole)
            process.kill()
        same += ingested(folder, library, "--jobs", "2") == expected
    return same


def corrupted(data, chance):
    data, at = bytearray(data), chance.randrange(len(data))
    match chance.randrange(4):
        case 0:
            del data[at:]
        case 1:
            del data[at : at + chance.randrange(1, 400)]
        case 2:
            data[at : at + 200] = chance.randbytes(200)
        case _:
            for _ in range(chance.randrange(1, 40)):
                data[chance.randrange(len(data))] = chance.choice(b"0123456789-/[]<> \xff")
    return data


def corruptions(scratch, count, seed=0):
    """The statuses of corrupted samples, and the errors that point at a fault of ours."""
    import pymupdf  # noqa: PLC0415

    chance, folder, library = random.Random(seed), scratch / "corrupted", scratch / "library"
    sources = [path.read_bytes() for path in sorted(SAMPLES.glob("*.pdf"))]
    sources += [pymupdf.open(stream=data).tobytes(expand=255, no_new_id=True) for data in sources]
    folder.mkdir()
    for n in range(count):
        (folder / f"{n}.pdf").write_bytes(corrupted(chance.choice(sources), chance))
    records = ingested(folder, library, "--limit", "seconds=30", "--limit", "memory_mb=1000")[
        2
    ].splitlines()
    records = [json.loads(line) for line in records]
    assert sum(len(record["paths"]) for record in records) == count
    with closing(sqlite3.connect(library / "library.sqlite")) as sql:
        assert sql.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    ours = [
        r["error"]
        for r in records
        if any(x in (r["error"] or "") for x in ("refgate itself", "crashed", "on time"))
    ]
    return Counter(record["status"] for record in records), ours


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--folder", type=Path, default=SAMPLES, help="the documents of the killed batch"
    )
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--corruptions", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(*corruptions(Path(scratch), arguments.corruptions))
        print(
            f"{kills(arguments.folder, Path(scratch), arguments.kills)} of {arguments.kills} kills did no harm"
        )
