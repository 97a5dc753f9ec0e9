"""Keys as people type them."""

import re
import unicodedata

CIRCLED = re.compile("[①-⑳㉑-㉟]")
LABEL = re.compile(
    r"^(?:(?:question|problem|item|article|art|section|sec|rule|clause|no|q)(?:\.\s*|\s+|(?=\d))"
    r"|§+\s*|#\s*|문항\s*|문제\s*|문\s*(?=\d)|問\s*)"
)
PIECES = re.compile(r"^-|\d+|[^\W\d_]+|[?+*~%]")
COUNTERS = {"제", "조", "의", "항", "호", "목", "번", "第", "条", "の"}


def unlabelled(key: str) -> str:
    """The key in one letter case and width, without a label word."""
    text = unicodedata.normalize("NFKC", CIRCLED.sub(r" \g<0> ", key)).casefold().strip()
    return LABEL.sub("", text.replace("−", "-").replace("–", "-")) or text


def relaxed(key: str) -> str:
    """What all spellings of a key share: its numbers and letters, in order, and a minus sign."""
    text = unlabelled(key)
    text = re.sub(r"(?<=[\d\s])(조)\s*의", r"\1 의", text)
    text = re.sub(r"(?<=[조항호])(?=제|[가-하]목)|(?<=[가-하])(?=목$)", " ", text)
    pieces = [
        piece.lstrip("0") or "0" if piece.isdecimal() else piece for piece in PIECES.findall(text)
    ]
    kept = [piece for piece in pieces if piece not in COUNTERS or piece in ("의", "の")]
    return " ".join(kept or pieces)
