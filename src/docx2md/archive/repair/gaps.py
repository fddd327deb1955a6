"""Filling the gaps in a log from that of a replica.

The two are numbered apart, since each store also logs its own verifications and repairs. So they
are lined up by the events that they share.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace

from docx2md.archive import events, tally
from docx2md.archive.database import Database
from docx2md.archive.results import Event


def repair(store: Database, own: events.Log, replica: events.Log | None, name: str) -> bool:
    """Write the log anew. True if nothing of it stays lost."""
    found = list(_filled(own, _shared(own, replica, name) if replica else []))
    is_whole = bool(found) and all(found) and own.issued == len(found)
    store.require_valid()
    number = tally.read(store)
    store.run("DELETE FROM events")
    store.run("DELETE FROM sqlite_sequence")
    if number is not None:
        tally.write(store, number)
    for event in filter(None, found):
        events.append(store, event)
    if not is_whole:
        events.log(store, "loss", "the log was damaged; earlier events may be missing", failed=True)
    return is_whole


def _shared(own: events.Log, replica: events.Log, name: str) -> list[Event]:
    """The replica's events that belong in our log, as they would stand there."""
    ours, theirs = set(own.events.values()), list(replica.events.values())
    copies = [event for event in theirs if event.copied_from]
    if ours and ours.isdisjoint(theirs):  # It has another history.
        return []
    if copies and len(ours.intersection(copies)) == len(ours.intersection(theirs)):
        us = copies[-1].copied_from  # It was made from this store.
        return [replace(e, copied_from=None) if e.copied_from == us else e for e in copies]
    is_its_replica = any(event.copied_from for event in ours)
    return [replace(e, copied_from=e.copied_from or name) if is_its_replica else e for e in theirs]


def _filled(own: events.Log, theirs: list[Event]) -> Iterator[Event | None]:
    """An event for each number, or None where neither log has one."""
    places = defaultdict[Event, deque[int]](deque)
    for at, each in enumerate(theirs):
        places[each].append(at)
    to_come, at = Counter(own.events.values()), 0
    most = len(own.events) + len(theirs)
    numbers = range(1, min(most if own.issued is None else own.issued, most) + 1)
    for number in sorted({*numbers, *own.events}):
        if event := own.events.get(number):
            to_come[event] -= 1
            at = places[event].popleft() + 1 if places[event] else at
        elif at < len(theirs) and len(places[theirs[at]]) > to_come[theirs[at]]:
            event, at = theirs[at], at + 1
            places[event].popleft()
        yield event
