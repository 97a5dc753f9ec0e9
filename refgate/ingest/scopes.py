"""One walk down the stream puts the drafts in order, gives each its scope, and names the rest."""

from __future__ import annotations

import re

from refgate.ingest.found import Found
from refgate.ingest.headings import Outline, is_heading
from refgate.ingest.layout.blocks import Block, Line, Table
from refgate.ingest.series.choose import Chooser
from refgate.ingest.series.tree import Node, rank_of
from refgate.ingest.words import is_named, mentions
from refgate.ir.draft import Draft
from refgate.ir.page import Doubt, Why
from refgate.ir.part import Origin

CAPTION = re.compile(r"(?![a-z]).*[^\W\d].*[^.,;]")
TITLE_LINES = 3  # after a heading's number


def place_drafts(
    chooser: Chooser, in_text: dict[Node, Draft], in_tables: dict[Table, list[Draft]], found: Found
) -> None:
    """Fill `found.drafts`, and set aside every line that is in none."""
    stream = chooser.stream
    starts = {node.start: node for node, draft in in_text.items() if draft.parent is None}
    groups = {node.mark.at: node for node in chooser.groups}
    rejected = {at: why for why, node in chooser.rejected for at in range(node.start, node.end)}
    outline = Outline()
    at = 0
    while at < len(stream):
        block, end = stream[at], at + 1
        if not isinstance(block, Line):
            scope = outline.scope((block.x0 + block.x1) / 2)
            for draft in in_tables[block]:
                draft.scope = scope + draft.scope
            found.drafts += in_tables[block]
        elif node := starts.get(at):
            outline.close(look_of(node))
            scope, end = outline.scope(), max(node.end, end)
            for draft in (in_text[each] for each in node.walk() if each in in_text):
                draft.scope = scope
                found.drafts.append(draft)
        elif at in groups and rejected.get(at) is not Why.CONTENTS:
            lines = heading_lines(groups[at], chooser)
            end = at + len(lines)
            outline.add(lines, look_of(groups[at]))
            found.set_aside(Why.HEADING, lines)
        elif at not in rejected and (is_heading(block, chooser.body) or is_caption(stream, at)):
            if not (is_named(block.text, "contents") or mentions(block.text, "totals")):
                outline.add([block], scanned_caption(stream, at))
            found.set_aside(Why.HEADING, [block])
        else:
            outline.fresh = 0
            found.set_aside(rejected.get(at, Why.TABLE if block.table else Why.PROSE), [block])
        if isinstance(block, Line) and at not in starts:
            beside = [x for b in stream[at:end] if isinstance(b, Line) for x in b.beside]
            found.set_aside(Why.PROSE, beside)
        at = end


def look_of(node: Node) -> object:
    """What numbered headings of one level have in common."""
    return node.label.form if rank_of(node.label) is not None else node.run.family


def heading_lines(node: Node, chooser: Chooser) -> list[Line]:
    """A numbered heading, with the title that follows its number on lines of its own."""
    lines = [node.mark.line]
    end = node.children[0].start if node.children else node.end
    alone = len(lines[0].text) <= node.label.stop
    for line in chooser.stream[node.mark.at + 1 : min(end, node.mark.at + 1 + TITLE_LINES)]:
        if not isinstance(line, Line):
            break
        wraps = (
            not line.opens and line.style == lines[-1].style and is_heading(lines[-1], chooser.body)
        )
        if not (wraps or (alone and len(lines) == 1 and is_heading(line, chooser.body))):
            break
        lines.append(line)
    return lines


def scanned_caption(stream: list[Block], at: int) -> object:
    """OCR gives no reliable sizes, so a scanned caption's level is its distance from its table."""
    line = stream[at]
    if not isinstance(line, Line) or line.words[0].origin is not Origin.OCR:
        return None
    near = (n for n, block in enumerate(stream[at : at + TITLE_LINES]) if isinstance(block, Table))
    return next(near, None)


def is_caption(stream: list[Block], at: int) -> bool:
    """Whether only a few plain words stand between here and a keyed table."""
    for block in stream[at : at + TITLE_LINES]:
        if not isinstance(block, Line):
            return True
        unsure = block.lossy or any(word.doubt == Doubt.UNSUPPORTED for word in block.words)
        if (
            unsure
            or block.table
            or not block.opens
            or len(block.words) > 6
            or not CAPTION.fullmatch(block.text)
        ):
            return False
    return False
