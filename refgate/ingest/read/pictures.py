"""Pictures and drawings stand in the text as words, so that no entry can pass over one."""

from __future__ import annotations

import numpy as np

from refgate.ingest.read.boxes import Floats, areas, centres, clusters, common, holding, table
from refgate.ingest.read.drawings import Drawings
from refgate.ingest.read.paint import Painting
from refgate.ir.page import PICTURE, Page, Shown, Style, Word

LETTER = 22.0  # points: a filled shape up to this size may be a letter
SMALLEST = 2.6  # points: no sign that means something is smaller
BULLET = 5.0  # points: a lone shape up to this size only marks an item
LIVE_TEXT = 0.04  # the share of a picture that words must cover for it to be their background
FIGURE_TEXT = 0.16  # the same for a drawing, which often has labels


def picture_words(page: Page, painting: Painting, drawings: Drawings) -> list[Word]:
    """A word for each picture that is not a background."""
    images = [image.box for image in painting.images if image.raster]
    if not images and not drawings.solids and not drawings.strokes:
        return []
    solids = table(drawings.solids)
    small = (solids[:, 2:] - solids[:, :2]).max(1) <= LETTER
    drawn = np.vstack((solids[~small], table(drawings.strokes)))
    text = table([(w.x0, w.y0, w.x1, w.y1) for w in page.words])
    figures = clusters(drawn[text_share(drawn, text) < FIGURE_TEXT], 4, 4)
    letters = solids[small]
    letters = np.delete(letters, holding(figures, *centres(letters))[1], axis=0)
    letters = clusters(letters, 3, 0)
    photos = table(images)
    photos = clusters(photos[text_share(photos, text) < LIVE_TEXT], 0.5, 0.5)
    sheet = np.array([[0, 0, page.width, page.height]])
    words = []
    for shown, boxes, most, least in (
        (Shown.IMAGE, photos, LIVE_TEXT, SMALLEST),
        (Shown.DRAWING, figures, FIGURE_TEXT, BULLET),
        (Shown.OUTLINES, letters, FIGURE_TEXT, BULLET),
    ):
        seen = common(boxes, sheet)
        for x0, y0, x1, y1 in seen[text_share(seen, text) < most].tolist():
            if max(x1 - x0, y1 - y0) > least and min(x1 - x0, y1 - y0) > SMALLEST:
                style = Style(shown, round(min(max(y1 - y0, 6), 11), 1))
                baseline = min(y1 - 0.1 * style.size, (y0 + y1) / 2 + 0.35 * style.size)
                words.append(Word(PICTURE, x0, y0, x1, y1, baseline, style, page.number))
    return words


def text_share(boxes: Floats, text: Floats) -> Floats:
    """How much of each box is covered by words."""
    box, word = holding(boxes, *centres(text))
    covered = np.bincount(box, areas(common(text[word], boxes[box])), len(boxes))
    return covered / np.maximum(areas(boxes), 1)
