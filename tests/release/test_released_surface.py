"""The public surface only grows. Each test lists what a release's users would lose."""

from functools import cache

from .driving import RELEASES, observe, read_json
from .surface import PARTS, UNSTATED

POSITIONAL = ("positional_only", "positional_or_keyword")
VARIADIC = ("var_positional", "var_keyword")


def test_python_names(release):
    assert losses(release, "python", lost_from_name) == []


def test_flags_and_arguments(release):
    assert losses(release, "commands", lost_from_command) == []


def test_json_keys(release):
    assert losses(release, "json", lost_keys) == []


def test_the_games_routes(release):
    assert losses(release, "routes", lost_from_route) == []


def losses(release, part, compare):
    return list(each(read_json(release / "surface.json")[part], today(part), compare))


@cache
def today(part):
    return observe(RELEASES[-1], PARTS[part])


def each(old, new, compare):
    for name in old:
        for loss in compare(old[name], new[name]) if name in new else ["is gone"]:
            yield f"{name}: {loss}"


def lost_from_name(old, new):
    if "parameters" in old:
        yield from lost_parameters(old["parameters"], new["parameters"])
    for kind in ("bases", "attributes", "fields"):
        yield from (f"{kind} lack {name}" for name in old.get(kind, ()) if name not in new[kind])
    yield from each(old.get("methods", {}), new.get("methods", {}), lost_parameters)


def lost_parameters(old, new):
    """Yield each way in which a call that worked would now fail, or mean something else."""
    by_name = {one["name"]: one for one in new}
    kinds = {one["kind"] for one in new}
    for place, was in enumerate(old):
        name, kind, now = was["name"], was["kind"], by_name.get(was["name"])
        if kind in VARIADIC:
            if kind not in kinds:
                yield f"*{name} is gone"
        elif now is None:
            yield f"{name} is gone"
        elif now["kind"] not in (kind, "positional_or_keyword"):
            yield f"{name} is now {now['kind']}"
        elif kind in POSITIONAL and new.index(now) != place:
            yield f"{name} has moved"
        elif "default" in was and "default" not in now:
            yield f"{name} is now required"
        elif "default" in was and len({was["default"], now["default"]} - {UNSTATED}) > 1:
            yield f"{name} no longer defaults to {was['default']}"
    for name in by_name.keys() - {one["name"] for one in old}:
        if "default" not in by_name[name] and by_name[name]["kind"] not in VARIADIC:
            yield f"{name} is new, and required"


def lost_from_command(old, new):
    for kind in ("flags", "arguments"):
        was, now = (
            one[kind] if kind == "flags" else dict(enumerate(one[kind], 1)) for one in (old, new)
        )
        yield from each(was, now, lost_from_flag)
        yield from (f"{n} is new, and required" for n in now if n not in was and now[n]["required"])


def lost_from_flag(old, new):
    if new["required"] and not old["required"]:
        yield "is now required"
    if old["repeats"] and not new["repeats"]:
        yield "no longer repeats"
    if old.get("takes_value") != new.get("takes_value"):
        yield "changed whether it takes a value"


def lost_keys(old, new):
    """Compare the types at each path. Where either was only seen as null, the key is enough."""
    return each(old, new, lambda a, b: [f"was {a}, is {b}"] if a and b and a != b else [])


def lost_from_route(old, new):
    if old["status"] != new["status"]:
        yield f"answered {old['status']}, answers {new['status']}"
    yield from lost_keys(old["keys"], new["keys"])
