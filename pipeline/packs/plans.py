"""Reading the plan of a campaign or of a daily calendar. Nothing here imports LLVM."""

import os
import string
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from minebank.engine.difficulty.patterns import Pattern
from minebank.engine.errors import BadInputError, shown
from minebank.pipeline.bank.ids import checked_id
from minebank.pipeline.files import user_path
from minebank.pipeline.packs.rules import RULE_KEYS, Rules, naming, read_rules, read_values
from minebank.pipeline.settings import parse
from minebank.pipeline.settings.loading import parse_table, plain_keys
from minebank.pipeline.settings.toml_file import read_toml

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MOST_CHAPTERS = 1000
MOST_LEVELS, MOST_LEVELS_IN_ALL = 10_000, 20_000  # in one chapter, and in a plan
MOST_REPLACEMENTS, MOST_SHIFT = 2000, 100
LONGEST_NAME = 200
EXAMPLES = ("tour",)  # built-in plans of campaigns, beside the default one
SHORT_LESSON = 3  # levels

_HIGHEST = 1000  # rating of a climb
_CHAPTER_KEYS = (*RULE_KEYS, "name", "levels", "taught_only", "climb")
_REPLACE_KEYS = (*_CHAPTER_KEYS, "level", "id", "shift")
_EXTENT = {"size", "shape"}
_TABLES = ("chapter", "chapters=chapter", "replace", "replaces=replace")
_CAMPAIGN_KEYS = (*_CHAPTER_KEYS, *_TABLES)
_DAY_NAMES = (*WEEKDAYS, *(f"{day[:3]}={day}" for day in WEEKDAYS))
_DAY_LISTS = ("weekday", "weekdays=weekday", "day=weekday", "days=weekday")
_DAILY_KEYS = (*RULE_KEYS, "name", *_DAY_NAMES, *_DAY_LISTS)
# Keys of a settings file that a plan may keep, though they are about banks.
_FOR_BANKS = ("per_start", "rated", "max_seconds", "scheduler")


@dataclass(frozen=True)
class Chapter:
    name: str
    levels: int
    rules: Rules
    taught_only: bool  # whether a stall may offer only what a lesson has taught by then
    table: Mapping[str, Any]  # the keys that its rules were read from
    climb: tuple[int, ...] = ()  # each level's rating on the plan's climb, in hundredths

    @property
    def teaches(self) -> Pattern | None:
        return self.rules.settings.filters.teaches

    @property
    def is_aside(self) -> bool:
        """Whether it is a short lesson, which stands apart from the curve of the rating."""
        return self.teaches is not None and self.levels <= SHORT_LESSON

    def mines_at(self, place: int) -> int:
        """Return the mines of a level, counted from 0. A range rises from end to end."""
        low, high = self.rules.mines
        if self.levels > high - low:
            return low + place * (high - low + 1) // self.levels
        return low + place * (high - low) // max(self.levels - 1, 1)


@dataclass(frozen=True)
class Replacement:
    """A `[[replace]]` table, whose keys lie over those that its level had."""

    level: int
    id: str | None  # of the board that it is meant to replace
    shift: int | None  # in hundredths of rating; with none, the nearest rating will do
    rules: Rules
    taught_only: bool
    chapter: int  # from 0


@dataclass(frozen=True)
class Heading:
    """What a plan says of the whole run, and the warnings from reading it."""

    name: str
    seed: int | None
    workers: int | None
    warnings: list[str]


@dataclass(frozen=True)
class CampaignPlan:
    heading: Heading
    chapters: list[Chapter]
    replacements: list[Replacement]


def default_plan(name: str) -> Path:
    """Return a built-in plan's file. `campaign` and `daily` use their own when given none."""
    return Path(str(files("minebank.configs") / f"{name}.toml"))


def campaign_file(source: str | os.PathLike[str] | None) -> Path:
    """Return the file of a campaign's plan. A user's file comes before an example of its name."""
    if source is None:
        return default_plan("campaign")
    path = user_path(source)
    is_example = source in EXAMPLES and (path.is_dir() or not path.exists())
    return default_plan(str(source)) if is_example else path


def load_campaign(source: str | os.PathLike[str] | None) -> CampaignPlan:
    path = campaign_file(source)
    table = read_toml(path, _CAMPAIGN_KEYS, example="[[chapter]] and levels = 20")
    with naming(path):
        shared = plain_keys(table, _CAMPAIGN_KEYS)
        if not (tables := _tables(shared.pop("chapter", None))):
            raise BadInputError("it has no chapter; begin each one with the line [[chapter]]")
        if (mends := _tables(shared.pop("replace", []))) is None:
            raise BadInputError("begin each replacement with the line [[replace]], then level = 57")
        for things, count, most in (
            ("chapters", len(tables), MOST_CHAPTERS),
            ("replacements", len(mends), MOST_REPLACEMENTS),
        ):
            if count > most:
                raise BadInputError(f"it has {count:,} {things}; the limit is {most:,}")
        climb = shared.pop("climb", None)
        heading, chapters, levels = _heading(shared, "Campaign"), [], 0
        for number, own in enumerate(tables, 1):
            chapters.append(chapter := _chapter(number, own, shared, heading))
            if (levels := levels + chapter.levels) > MOST_LEVELS_IN_ALL:
                raise BadInputError(
                    f"{chapter.rules.title} ends at level {levels:,}, but the limit is "
                    f"{MOST_LEVELS_IN_ALL:,}; put the rest in a second plan"
                )
        if climb is not None:
            chapters = list(_climbing(chapters, climb))
        return CampaignPlan(heading, chapters, list(_replacements(mends, chapters, heading)))


def load_week(source: str | os.PathLike[str] | None) -> tuple[Heading, list[Rules]]:
    """Return a daily plan's rules for each weekday, from Monday."""
    path = default_plan("daily") if source is None else user_path(source)
    table = read_toml(path, _DAILY_KEYS, example="[monday] and mines = 10")
    with naming(path):
        shared = plain_keys(table, _DAILY_KEYS)
        days = _take_weekdays(shared)
        heading = _heading(shared, "Daily boards")
        if not shared and (missing := [day for day in WEEKDAYS if day not in days]):
            raise BadInputError(
                f"it says nothing of {', '.join(missing)}; add [{missing[0]}], or put keys for "
                "every day above the first table"
            )
        return heading, [_weekday(day, days.get(day, {}), shared, heading) for day in WEEKDAYS]


def _tables(value: object) -> list[dict[str, Any]] | None:
    """Return the tables of `[[name]]`, or the one of `[name]`."""
    tables = [value] if isinstance(value, dict) and value else value
    return tables if isinstance(tables, list) and all(isinstance(t, dict) for t in tables) else None


def _heading(shared: dict[str, Any], name: str) -> Heading:
    """Take the run's own keys out of a plan's top. The rest are defaults for each table."""
    run = parse_table({key: shared.pop(key) for key in ("seed", "workers") if key in shared})
    heading = Heading(_name(shared.pop("name", name)), run.get("seed"), run.get("workers"), [])
    _drop_unused(shared, "the plan", heading)
    read_values({key: value for key, value in shared.items() if key in RULE_KEYS})
    return heading


def _over(inherited: Mapping[str, Any], own: Mapping[str, Any]) -> dict[str, Any]:
    """Lay a table's keys over others. A shape gives the size, so the two count as one key."""
    replaced = _EXTENT if own.keys() & _EXTENT else ()
    return {key: value for key, value in inherited.items() if key not in replaced} | dict(own)


def _drop_unused(table: dict[str, Any], title: str, heading: Heading) -> None:
    if "climb" in table:
        raise BadInputError("key climb belongs above the first table; here, write rating")
    for key in (*_FOR_BANKS, "workers"):
        if key in table:
            read_values({key: table.pop(key)})
            why = "belongs above the first table" if key == "workers" else "is for banks"
            heading.warnings.append(f"In {title}, {key} has no effect: it {why}.")


def _name(value: object) -> str:
    name = str(value).strip(string.whitespace) if type(value) in (str, int) else ""
    if not name.strip() or parse.CONTROL.search(name) or len(name) > LONGEST_NAME:
        raise BadInputError(f"key name: write one line of 1 to {LONGEST_NAME} letters, in quotes")
    return name


def _chapter(
    number: int, table: Mapping[str, Any], shared: Mapping[str, Any], heading: Heading
) -> Chapter:
    with naming(title := f"chapter {number}"):
        names = [_name(value) for key, value in table.items() if key.lower() == "name"]
    title += f' ("{names[0]}")' if names else ""
    with naming(title):
        own = _over(shared, plain_keys(table, _CHAPTER_KEYS))
        name = _name(own.pop("name", f"Chapter {number}"))
        if "levels" not in own:
            raise BadInputError("key levels is missing; write how many it has, as in levels = 20")
        levels = parse.parse_whole("levels", own.pop("levels"), 1, MOST_LEVELS)
        taught_only = parse.parse_switch("taught_only", own.pop("taught_only", False))
        _drop_unused(own, title, heading)
        return Chapter(name, levels, read_rules(title, own), taught_only, own)


def _climbing(chapters: Sequence[Chapter], value: object) -> Iterator[Chapter]:
    """Share out one even rise among the chapters that state no rating, short lessons aside."""
    with naming("key climb"):
        low, high = (round(100 * end) for end in parse.parse_interval("climb", value, 1, _HIGHEST))
        if low == high:
            raise BadInputError('write the first rating and the last, as in climb = "20-77"')
        counts = [
            0 if one.is_aside or one.rules.settings.filters.rating else one.levels
            for one in chapters
        ]
        if not (total := sum(counts)):
            raise BadInputError(
                "no chapter is left to climb, since each states a rating or is a short lesson; "
                "take the key rating out of those that should"
            )
    ratings = (low + (high - low) * place // max(total - 1, 1) for place in range(total))
    for chapter, count in zip(chapters, counts, strict=True):
        yield replace(chapter, climb=tuple(islice(ratings, count)))


def _replacements(
    tables: Sequence[Mapping[str, Any]], chapters: Sequence[Chapter], heading: Heading
) -> Iterator[Replacement]:
    lasts = list(accumulate(chapter.levels for chapter in chapters))
    had: dict[int, Mapping[str, Any]] = {}  # the keys of each level that is replaced so far
    for number, table in enumerate(tables, 1):
        with naming(title := f"replacement {number}"):
            own = plain_keys(table, _REPLACE_KEYS)
            if "level" not in own:
                raise BadInputError("key level is missing; write which one, as in level = 57")
            level = parse.parse_whole("level", own.pop("level"), 1, lasts[-1])
        chapter = chapters[place := bisect_left(lasts, level)]
        with naming(title := f"{title} (level {level})"):
            if key := next((key for key in ("name", "levels") if key in own), None):
                raise BadInputError(f"key {key}: it is one level, which stays in its chapter")
            shift = _shift(own.pop("shift")) if "shift" in own else None
            with naming("key id"):
                meant = checked_id(str(own.pop("id"))) if "id" in own else None
            _drop_unused(own, title, heading)
            before = had.get(level, {**chapter.table, "taught_only": chapter.taught_only})
            _check_lesson(before, own)
            # A shift may leave the range of rating that the level had.
            had[level] = _over({k: v for k, v in before.items() if k != "rating"}, own)
            own = dict(had[level])
            taught_only = parse.parse_switch("taught_only", own.pop("taught_only"))
            rules = read_rules(title, own)
        yield Replacement(level, meant, shift, rules, taught_only, place)


def _shift(value: object) -> int:
    with suppress(ValueError):
        if abs(points := float(str(value).replace("−", "-"))) <= MOST_SHIFT:
            return round(100 * points)
    raise BadInputError(
        f"key shift: write points of rating from -{MOST_SHIFT} to {MOST_SHIFT}, as in shift = -4, "
        f"not {shown(value)}"
    )


def _check_lesson(before: Mapping[str, Any], own: Mapping[str, Any]) -> None:
    if "teaches" in before and "teaches" in own:
        lesson = parse.parse_pattern(before["teaches"])
        if parse.parse_pattern(own["teaches"]) != lesson:
            raise BadInputError(f"key teaches: it keeps its lesson in {lesson}; leave the key out")


def _take_weekdays(shared: dict[str, Any]) -> dict[str, Any]:
    """Take out `[monday]`, `[weekday.monday]`, or `[[weekday]]` with `name = "monday"`."""
    found = [(day, shared.pop(day)) for day in WEEKDAYS if day in shared]
    listed = shared.pop("weekday", {})
    if isinstance(listed, dict):
        found += listed.items()
    elif isinstance(listed, list) and all(isinstance(t, dict) and "name" in t for t in listed):
        found += [(str(table.pop("name")), table) for table in listed]
    else:
        raise BadInputError("begin each weekday with its name, as in the line [monday]")
    days = {}
    for name, table in found:
        [day] = plain_keys({name: table}, _DAY_NAMES)
        if day in days:
            raise BadInputError(f"{day} is given twice")
        days[day] = table[0] if isinstance(table, list) and len(table) == 1 else table
        if not isinstance(days[day], dict):
            raise BadInputError(f"{day} must be one table; begin it with the line [{day}]")
    return days


def _weekday(
    day: str, table: Mapping[str, Any], shared: Mapping[str, Any], heading: Heading
) -> Rules:
    with naming(day):
        own = _over(shared, plain_keys(table, RULE_KEYS))
        _drop_unused(own, day, heading)
        return read_rules(day, own)
