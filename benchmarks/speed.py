"""refgate beside the floor and other readers, on the same files: python -m benchmarks.speed FOLDER

The floor is pymupdf's rawdict and get_drawings on every page. pdfplumber and pymupdf4llm (if it is
installed) read every 40th page, each in a process of its own.
"""

import argparse
import importlib.util
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pymupdf

from benchmarks.survival import REFGATE, command
from samples.make import FEES
from tests.pages import Sheet

READERS = {
    "floor": (
        1,
        "import pymupdf",
        "document = pymupdf.open(path)",
        "page = document[n]; page.get_text('rawdict'); page.get_drawings()",
    ),
    "pdfplumber": (
        40,
        "import pdfplumber",
        "document = pdfplumber.open(path).pages",
        "document[n].extract_words(); document[n].close()",
    ),
    "pymupdf4llm": (
        40,
        "import pymupdf, pymupdf4llm",
        "document = pymupdf.open(path)",
        "pymupdf4llm.to_markdown(document, pages=[n], use_ocr=False)",
    ),
}
PROGRAM = """
import os, sys, time
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
{1}
spent = pages = seen = 0
for path in sys.argv[1:]:
    {2}
    for n in range(-seen % {0}, len(document), {0}):
        start = time.process_time()
        {3}
        spent, pages = spent + time.process_time() - start, pages + 1
    seen += len(document)
print(spent / pages)
"""


def measured(call):
    """The greater of CPU and wall time, wall time, peak memory in MB, and the writer's CPU time."""
    start, used, peak = time.perf_counter(), {}, 0
    with psutil.Popen(call, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                used |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
                peak = max(peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.02)
    wall = time.perf_counter() - start
    return max(wall, sum(used.values())), wall, peak / 2**20, used.get(process.pid, 0)


def side_by_side(folder, scratch, others):
    files = sorted(folder.glob("*.pdf"))
    pages = sum(pymupdf.open(file).page_count for file in files)
    spent, wall, peak, writer = measured(command(folder, scratch / "one", "--jobs", "1"))
    print(f"the writer: {1000 * writer / pages:.2f} ms a page")
    print(
        f"refgate: {1000 * spent / pages:.1f} ms a page over {pages} pages, peak {peak:.0f} MB",
        flush=True,
    )
    for name, parts in READERS.items():
        if name == "floor" or (others and importlib.util.find_spec(name)):
            each = float(
                subprocess.check_output(
                    [sys.executable, "-c", PROGRAM.format(*parts), *files]
                ).split()[-1]
            )
            print(
                f"{name}: {1000 * each:.1f} ms a page; refgate takes {spent / pages / each:.3f} times that",
                flush=True,
            )
    print(
        f"--jobs 2: {wall / measured(command(folder, scratch / 'two', '--jobs', '2'))[1]:.2f} times faster"
    )
    print(
        f"second run: {measured(command(folder, scratch / 'one', '--jobs', '1'))[1] / wall:.1%} of the first"
    )
    print(f"--help: {min(measured([*REFGATE, '--help'])[1] for _ in range(3)):.2f} s", flush=True)


def scaling(scratch):
    for documents, pages in ((1, 100), (1, 1000), (100, 1), (1000, 1)):
        folder = scratch / f"{documents}x{pages}"
        folder.mkdir()
        sheet = Sheet().table(72, 100, [70, 220, 80], FEES)
        for _ in range(pages - 1):
            sheet.document.fullcopy_page(0)
        data = sheet.data(deflate=True)
        for n in range(documents):
            (folder / f"{n}.pdf").write_bytes(data + b"%% %d\n" % n)
        spent, _, peak, writer = measured(command(folder, folder / "library", "--jobs", "1"))
        print(
            f"{documents} documents of {pages} pages: {spent:.1f} s, peak {peak:.0f} MB, "
            f"writer {writer:.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--quick", action="store_true", help="only refgate and the floor")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        side_by_side(arguments.folder, Path(scratch), not arguments.quick)
        if not arguments.quick:
            scaling(Path(scratch))
