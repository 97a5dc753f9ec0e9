"""The OCR tool: a scan, a picture of a value, or words that the text layer leaves in doubt."""

from __future__ import annotations

from dataclasses import replace
from math import sqrt

from refgate.ir.finding import Code, Finding, Level
from refgate.ir.page import PICTURE, Doubt, Rule, Shown, Style, Tilt, Word
from refgate.ir.part import Origin
from refgate.ir.region import Region
from refgate.repair.ocr.agree import Read, read, squeezed
from refgate.repair.ocr.segment import Phrase, Segments, segment
from refgate.repair.ocr.words import Frame, words_of
from refgate.repair.proposal import Bench, Proposal, SetupError, ToolError, padded

DPI = 300
MOST_PIXELS = 14e6
MOST_PHRASES = 3000  # on one page; more is noise
LEGIBLE = 0.4  # the share of words that must have support for a region to count as read


def ocr(finding: Finding, bench: Bench) -> Proposal:
    """Read the finding's regions from their pixels."""
    words = bench.words_in(finding.regions)
    whole = finding.code is Code.UNREAD_REGION or (
        finding.level is Level.REGION and not finding.drafts
    )
    if any(word.origin is Origin.OCR for word in words):
        raise ToolError("It has been read from its pixels already.")
    if not whole:
        return word_by_word(
            [
                w
                for w in words
                if w.doubt or w.text == PICTURE or finding.code is Code.READERS_DISAGREE
            ],
            bench,
        )
    proposal = Proposal("", finding.regions, uncovers=True)
    for region in finding.regions:
        read_region(region, bench, proposal)
    sure = sum(word.doubt in (None, Doubt.ONE_ENGINE) for word in proposal.added)
    if sure <= LEGIBLE * len(proposal.added):
        raise ToolError(f"The two engines agree on only {sure} of {len(proposal.added)} words.")
    proposal.summary = f"Read {len(proposal.added)} words, {sure} of them with support."
    return proposal


def taken_apart(region: Region, bench: Bench, one_line: bool = False) -> tuple[Segments, Frame]:
    """The region's pixels as rules and phrases."""
    x0, y0, x1, y1 = region.bbox
    dpi = int(min(DPI, 72 * sqrt(MOST_PIXELS / max((x1 - x0) * (y1 - y0), 1))))
    pixels = bench.source.render(region, dpi)
    if min(pixels.shape) < 4:
        raise ToolError("The region has no pixels.")
    return segment(pixels, dpi / 72, one_line), Frame(region.page, max(x0, 0), max(y0, 0), dpi / 72)


def readings(phrases: list[Phrase], bench: Bench) -> list[tuple[Phrase, Read]]:
    """Each phrase that has any reading, within the time that is left."""
    if len(phrases) > MOST_PHRASES:
        raise ToolError("The picture is too noisy to read.")
    said: dict[bytes, Read] = {}
    found = []
    for phrase in phrases:
        bench.budget.seconds_left()
        if (key := repr(phrase.crop.shape).encode() + phrase.crop.tobytes()) not in said:
            said[key] = read(phrase.crop, bench.settings)
        found.append((phrase, said[key]))
    lacking = [each.lacking for _, each in found if each.lacking and len(each.text) > 1]
    if len(lacking) > max(2, 0.04 * len(found)):
        raise SetupError(lacking[0])
    return [(phrase, each) for phrase, each in found if each.text]


def read_region(region: Region, bench: Bench, proposal: Proposal) -> None:
    """Add one region's words and rules to the proposal, in place of its pictures."""
    x0, y0, x1, y1 = region.bbox
    region = Region.at(region.page, max(x0 - 3, 0), max(y0 - 3, 0), x1 + 3, y1 + 3)
    found, frame = taken_apart(region, bench)
    there = bench.words_in([region])
    live = [] if any(w.glyphs for w in there) else [w for w in there if w.text != PICTURE]
    proposal.removed += [word for word in there if word not in live]
    for word in words_of(readings(found.phrases, bench), frame):
        if not any(
            w.x0 < word.x1 and word.x0 < w.x1 and w.y0 < word.baseline - 2 < w.y1 for w in live
        ):
            proposal.added.append(word)

    def placed(box: tuple[int, int, int, int]) -> list[float]:
        return [
            start + n / frame.scale for start, n in zip((frame.x, frame.y) * 2, box, strict=True)
        ]

    for a, b, c, d in map(placed, found.figures):
        if not any(a < w.x0 < c and b < w.baseline < d for w in proposal.added):
            proposal.added.append(
                Word(
                    PICTURE, a, b, c, d, d, Style(Shown.DRAWING, 10), region.page, origin=Origin.OCR
                )
            )
    proposal.level += [
        (region.page, Rule((b + d) / 2, a, c)) for a, b, c, d in map(placed, found.level)
    ]
    proposal.upright += [
        (region.page, Rule((a + c) / 2, b, d)) for a, b, c, d in map(placed, found.upright)
    ]
    if found.angle:
        proposal.tilts.append((region.page, Tilt(region.bbox, found.angle)))


def word_by_word(words: list[Word], bench: Bench) -> Proposal:
    """Each word as its pixels have it, if both engines agree on every one."""
    if not words:
        raise ToolError("No single word is in doubt.")
    proposal = Proposal("", [padded(word) for word in words], removed=words)
    for word in words:
        found, frame = taken_apart(
            word.region if word.text == PICTURE else padded(word, 0.08), bench, one_line=True
        )
        said = readings(found.phrases, bench)
        if len(said) != 1 or said[0][1].unsure or said[0][1].alone:
            seen = " and ".join(
                f"“{text}”" for _, each in said[:1] for text in (each.text, each.other) if text
            )
            raise ToolError(f"The engines read {seen or 'nothing'}, without independent support.")
        text = said[0][1].text
        if word.text == PICTURE:
            proposal.added += words_of(said, frame)
        elif word.glyphs and not fits(word, squeezed(text)):
            raise ToolError(f"The engines read “{text}”, which does not fit the sound letters.")
        else:
            proposal.added.append(
                replace(
                    word, text=squeezed(text), edges=(), doubt=None, glyphs=(), origin=Origin.OCR
                )
            )
    proposal.summary = "Read " + ", ".join(f"“{word.text}”" for word in proposal.added[:5]) + "."
    return proposal


def fits(word: Word, text: str) -> bool:
    """Whether a reading keeps the word's sound characters, and has one for each other glyph."""
    rest = iter(text)
    sound = [c for c, glyph in zip(word.text, word.glyphs, strict=False) if not glyph]
    return len(text) >= len(word.text) and all(c in rest for c in sound)
