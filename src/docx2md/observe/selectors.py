"""From a question to its observation."""

from docx2md.errors import Usage
from docx2md.observe.catalogue import selector_named
from docx2md.observe.observation import Observation
from docx2md.observe.query import Query
from docx2md.profile import canonical_hash


def observe(query: Query) -> Observation:
    name, reading = query.selector, query.reading
    selector = selector_named(name)
    if query.argument is not None and selector.argument is None:
        raise Usage(f"{name} takes no argument")
    if query.story is not None and selector.story is None:
        raise Usage(f"{name} is about the whole file, so it takes no --story")
    if name == "section" and query.story not in (None, "main", "all"):
        raise Usage("only the main story has sections")
    given = {"level": query.level, "regex": query.regex, "ignore_case": query.ignore_case}
    options = {option: v for option, v in given.items() if v is not None and v is not False}
    for option in options:
        if option not in selector.options:
            raise Usage(f"{name} takes no --{option.replace('_', '-')}")
    # Items that are no blocks have no element to locate, and are given as they are.
    query.locate = query.locate and "locate" in selector.options
    query.story = query.story or selector.story

    if selector.argument in ("N", "ORDINAL") and query.argument:
        query.argument = query.argument.lstrip("0") or "0"

    items = list(selector.answer(query))
    canonical = {"kind": name, "argument": query.argument, "story": query.story, **options}
    return Observation(
        source=reading.source.to_dict(),
        profile=reading.profile.to_dict(),
        selector=canonical | {"id": canonical_hash([canonical, reading.profile.hash])},
        items=items,
        salvaged=reading.salvaged,
        _query=query,
    )
