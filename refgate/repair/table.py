"""pymupdf's table model supplies a grid. The words stay ours."""

from __future__ import annotations

from refgate.ir.finding import Finding
from refgate.ir.page import Rule
from refgate.ir.region import Box, Region
from refgate.repair.proposal import Bench, Proposal, ToolError

MOST_PAGES = 6  # of one document, since the model takes about two seconds a page


def table_grid(finding: Finding, bench: Bench) -> Proposal:
    """Rules around the cells of the tables that the finding lies in."""
    pages = {page.number: page for page in bench.document.pages}
    numbers = sorted({region.page for region in finding.regions})
    proposal = Proposal("", [], uncovers=not finding.drafts)
    for number in numbers if len(numbers) <= MOST_PAGES else ():
        bench.budget.seconds_left()
        own = [region for region in finding.regions if region.page == number]
        if any(is_ruled(region, pages[number].upright) for region in own):
            continue
        if len(bench.gridded | {number}) > MOST_PAGES:
            raise ToolError(
                f"The table model has seen {MOST_PAGES} pages of this document already."
            )
        bench.gridded.add(number)
        for cells in bench.source.tables(number):
            x0, y0, x1, y1 = zip(*cells, strict=True)
            whole = Region.at(number, min(x0), min(y0), max(x1), max(y1))
            if any(whole.overlap(region) > 0.5 for region in own) and not cuts_words(
                cells, whole, bench
            ):
                proposal.regions.append(whole)
                proposal.level += [(number, Rule(y, a, c)) for a, b, c, d in cells for y in (b, d)]
                proposal.upright += [
                    (number, Rule(x, b, d)) for a, b, c, d in cells for x in (a, c)
                ]
    if not proposal.regions:
        raise ToolError("The table model found no other grid there.")
    proposal.summary = f"The table model found {len(proposal.level) // 2} cells."
    return proposal


def is_ruled(region: Region, upright: list[Rule]) -> bool:
    """Whether the page draws the columns there itself."""
    return sum(rule.start < region.bbox[1] + 2 < rule.end for rule in upright) > 1


def cuts_words(cells: list[Box], whole: Region, bench: Bench) -> bool:
    """Whether an edge of a cell runs through a word."""
    return any(
        word.x0 + 2 < x < word.x1 - 2
        for word in bench.words_in([whole])
        for a, b, c, d in cells
        if b < word.baseline < d
        for x in (a, c)
    )
