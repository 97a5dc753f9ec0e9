"""What each font's glyphs are. Every distinct glyph is judged once for the whole document."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from string import ascii_letters, digits
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from refgate.ingest.read.likeness import ink_of, likeness, outline
from refgate.ir.page import Doubt
from refgate.ir.source import Glyph

BOLD = re.compile(r"bold|black|heavy|demi|-medi(ital)?$|-bd|-hv|-blk|cmbx|sfbx|-b$", re.I)
ITALIC = re.compile(r"ital|obli|-it$|cmti|cmmi|sfti", re.I)
BUILT_UP = re.compile(r"cmex|lmex|mathex|txex|pxex", re.I)  # pieces of tall brackets and sums
DINGBATS = re.compile(r"dings|dingbats", re.I)
TICKS = {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0xA7: "▪", 0x6C: "●", 0x6E: "■", 0x6F: "□"}
TICKS |= {0xA8: "□", 0x71: "□", 0xD8: "➢", 0x9F: "•", 0x76: "❖", 0xE0: "→", 0xE8: "→", 0x20: " "}
# Adobe's Symbol encoding from 0x20, which Word writes as private codes from U+F020.
SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    + "\ufffd" * 33
    + "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"
    + "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\ufffd〉∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭"
)
PLAIN = {0xAD: "-", 0x2011: "-", 0x2010: "-", 0x200B: "", 0xFEFF: "", 0x200C: "", 0x2060: ""}
UNLIKE = 0.6  # a glyph that resembles its character less than this is looked at again,
CLEARLY = 0.85  # and is another one if it resembles that one this much
LOOKALIKES = ("0Oo", "1lIij", "5Ss", "2Zz", "8B", "9gq", "6b", "tf")


class Reading(NamedTuple):
    """What one glyph says."""

    text: str
    doubt: Doubt | None = None


@dataclass(slots=True, eq=False)
class Font:
    """One font of a document."""

    number: int
    handle: Any
    name: str
    bold: bool
    italic: bool
    built_up: bool
    known: dict[tuple[int, int], Reading] = field(default_factory=dict)

    def read(self, code: int, glyph: int) -> Reading:
        """The glyph's text, with a doubt if the code cannot be taken at its word."""
        if (reading := self.known.get((code, glyph))) is None:
            reading = self.known[code, glyph] = self._judge(code, glyph)
        return reading

    def named(self, glyph: int) -> str | None:
        """The text that the font's own name for the glyph stands for."""
        name = mupdf.fz_get_glyph_name2(self.handle, glyph).partition(".")[0]
        codes = [mupdf.fz_unicode_from_glyph_name_strict(part) for part in name.split("_")]
        text = unicodedata.normalize("NFC", "".join(map(chr, codes)))
        return text if all(codes) and not any(map(is_unreadable, text)) else None

    def _judge(self, code: int, glyph: int) -> Reading:
        text = chr(code) if 0 <= code < 0x110000 and not 0xD800 <= code < 0xE000 else "\ufffd"
        if DINGBATS.search(self.name) and (code < 0x100 or code >> 8 == 0xF0):
            text = TICKS.get(code & 0xFF, "\ufffd")
        elif 0xF020 <= code < 0xF0FF and "symbol" in self.name.lower():
            text = SYMBOL[code - 0xF020]
        if code in PLAIN or text.isspace():
            return Reading(PLAIN.get(code, " "))
        if 0xFB00 <= code <= 0xFB06:
            return Reading(unicodedata.normalize("NFKC", text))
        if glyph < 0:  # a further character of a ligature
            return Reading("" if is_unreadable(text) else text)
        if self._is_type3() and self._hangs(text, glyph):
            self.built_up = True
            return Reading("⎪")
        if is_unreadable(text):
            if ink_of(self.handle.m_internal, glyph) is None and not self._is_type3():
                return Reading(" ")
            return Reading("⎪") if self.built_up else Reading("\ufffd", Doubt.NO_CODE)
        if unicodedata.bidirectional(text) in ("R", "AL"):
            return Reading(text, Doubt.RIGHT_TO_LEFT)
        return Reading(text, Doubt.WRONG_CODE if self._belies(text, glyph) else None)

    def _belies(self, text: str, glyph: int) -> bool:
        """Whether the glyph is plainly not the character that its code claims."""
        if self.built_up or not text.isalnum():
            return False
        if (
            0x180 <= ord(text) < 0x250
            and text not in "ƒƠơƯưȘșȚț"
            and not 0x1CD <= ord(text) < 0x1DD
        ):
            return self.named(glyph) != text  # a glyph's number taken for a code: mostly ligatures
        if not text.isascii() or (name := self.named(glyph)) == text:
            return False
        shape = outline(self.handle.m_internal, glyph)
        own = likeness(shape, text)
        if own is None or own >= CLEARLY:
            return False
        if name and len(name) == 1 and (likeness(shape, name) or 0) > max(own + 0.05, CLEARLY):
            return not are_alike(text, name)
        if own >= UNLIKE and not text.isdigit():
            return False
        rivals = digits if text.isdigit() else ascii_letters
        best = max((likeness(shape, c) or 0 for c in rivals if not are_alike(text, c)), default=0)
        return best > max(CLEARLY, own + 0.12) and not (self.italic and text.isalpha())

    def _hangs(self, text: str, glyph: int) -> bool:
        """Whether it is a piece of a tall bracket: slim, and hung from the baseline.

        A bitmap font has no name to tell by, and gives such pieces the codes of digits.
        """
        if not (text.isalnum() or is_unreadable(text)) or text in "1Ifijlrt":
            return False
        box = mupdf.fz_bound_glyph(self.handle, glyph, mupdf.FzMatrix())
        height = box.y1 - box.y0
        return bool(height > 2.2 * (box.x1 - box.x0) and box.y1 < 0.15 * height)

    def _is_type3(self) -> bool:
        return bool(mupdf.ll_fz_font_t3_procs(self.handle.m_internal))


class Fonts:
    """The fonts met so far."""

    def __init__(self) -> None:
        self._by_address: dict[int, Font] = {}
        self.all: list[Font] = []

    def find(self, raw: Any) -> Font:
        """The font behind one of MuPDF's pointers. It is kept alive, so the address stays its own."""
        if (font := self._by_address.get(int(raw.this))) is None:
            handle = mupdf.FzFont(mupdf.ll_fz_keep_font(raw))
            name = pymupdf.JM_EscapeStrFromStr(mupdf.fz_font_name(handle)).rpartition("+")[2]
            bold = bool(BOLD.search(name) or mupdf.fz_font_is_bold(handle))
            italic = bool(ITALIC.search(name) or mupdf.fz_font_is_italic(handle))
            font = Font(len(self.all), handle, name, bold, italic, bool(BUILT_UP.search(name)))
            self._by_address[int(raw.this)] = font
            self.all.append(font)
        return font

    def glyph(self, key: str) -> Glyph:
        """The glyph that a doubtful word names in its `glyphs`."""
        number, glyph = map(int, key.split(":"))
        font = self.all[number]
        return Glyph(font.named(glyph), outline(font.handle.m_internal, glyph))


def is_unreadable(character: str) -> bool:
    """Whether the code stands for no known letter."""
    return character == "\ufffd" or unicodedata.category(character) in ("Co", "Cc", "Cn")


def are_alike(one: str, other: str) -> bool:
    """Whether only their size or the typeface tells two characters apart."""
    return one.lower() == other.lower() or any(one in s and other in s for s in LOOKALIKES)
