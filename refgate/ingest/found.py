"""What a reading of tables or of running text gives, before the two are put together."""

from __future__ import annotations

from dataclasses import dataclass, field

from refgate.ingest.layout.blocks import Line
from refgate.ingest.spans import Joiner
from refgate.ir.draft import Draft, Kind, Series, Span
from refgate.ir.finding import Code, Finding, Level, Option, Tool
from refgate.ir.page import Why, Word
from refgate.ir.profile import Profile, SeriesRule
from refgate.ir.region import Region

SURE, LIKELY, UNSURE = 1.0, 0.8, 0.4  # the strengths of a series


@dataclass(slots=True)
class Found:
    """The drafts, verdicts and doubts so far."""

    joiner: Joiner
    profile: Profile
    series: list[Series] = field(default_factory=list)
    drafts: list[Draft] = field(default_factory=list)
    doubts: list[Finding] = field(default_factory=list)
    aside: dict[Why, list[Word]] = field(default_factory=dict)
    unstated: set[Draft] = field(default_factory=set)  # answers whose whole text stands as value
    runs: int = 0

    def name(self, wanted: str) -> str:
        """A name that no series has yet."""
        taken = {series.name for series in self.series} | {s.inferred for s in self.series}
        names = (wanted if n == 1 else f"{wanted} {n}" for n in range(1, len(taken) + 2))
        return next(name for name in names if name not in taken)

    def add_series(
        self, name: str, kind: Kind, strength: float, why: str, keys: list[Region]
    ) -> Series:
        """Record a verdict, as the profile leaves it. A strength of 0 rejects."""
        rule = self.profile.rule_for(name)
        if rule.accept is not None:
            strength, why = SURE * rule.accept, "The profile says so."
        series = Series(rule.name or name, kind, strength > 0, why, keys, strength, inferred=name)
        series.settled = bool(rule.accept or self.profile.key_pattern)
        self.series.append(series)
        return series

    def new_run(self) -> int:
        """A number for drafts that count upward together."""
        self.runs += 1
        return self.runs

    def set_aside(self, why: Why, lines: list[Line]) -> None:
        """Name the reason for which lines belong to no entry."""
        self.aside.setdefault(why, []).extend(word for line in lines for word in line.words)

    def doubt(self, draft: Draft, part: str | None, message: str, lines: list[Line]) -> None:
        """Note that an entry may begin or end elsewhere."""
        self.doubts.append(
            Finding(
                code=Code.UNCLEAR_BOUNDARY,
                message=message,
                regions=[box_of(line) for line in lines],
                drafts=[draft.id],
                part=part,
                question=f"Is the {part or 'text'} of {draft.key.text} right as it stands?",
                mend_with=Tool.TABLE if draft.tabular else Tool.REGROUP,
            )
        )

    def ask_about(self, series: Series, drafts: list[Draft]) -> None:
        """One question for a series that may or may not be a reference."""
        self.doubts.append(series_question(series, drafts, series.why))


def series_question(series: Series, drafts: list[Draft], message: str) -> Finding:
    """Whether a series' keys are entries."""
    tops = [draft for draft in drafts if draft.parent is None][:3] or drafts[:3]
    yes, no = (SeriesRule(match=series.inferred, accept=answer) for answer in (True, False))
    return Finding(
        code=Code.UNCLEAR_SERIES,
        message=message,
        regions=[region for draft in tops for region in draft.regions],
        level=Level.SERIES,
        drafts=[draft.id for draft in drafts],
        question=f"Are {', '.join(draft.key.text for draft in tops)} and the keys like them entries?",
        options=[
            Option(id="a", label="Yes, they are entries", rule=yes),
            Option(id="b", label="No, they are not", rule=no),
        ],
    )


def box_of(line: Line) -> Region:
    """The region of one line."""
    return Region.at(line.page, line.x0, line.y0, line.x1, line.y1)


def draft_id(key: Span) -> str:
    """The name of a draft within its document: the place of its key."""
    word = key.words[0]
    return f"{word.page}:{word.x0:.0f}:{word.y0:.0f}"
