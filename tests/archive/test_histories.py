"""Any mix of changes, damage and repair, against a plain dictionary of each path's versions.

`DOCX2MD_HISTORIES=1000`, with `--timeout=0`, makes it a long run.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from archive.stores import as_format_1, noise, read_tree, sha256, sql, write_tree
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import docx2md
from docx2md import Archive

DRAFTS = {sha256(data): data for data in (noise(n, 2500) for n in range(4))}
NAMES, DATA = st.sampled_from(["a", "b"]), st.sampled_from(list(DRAFTS.values()))
PLACES = st.integers(0, 1 << 20)
valid = precondition(lambda self: self.before is None)
holding = precondition(lambda self: self.before is None and self.model)


def versions(archive):
    found = {}
    for entry in archive.entries():
        found.setdefault(entry.path, []).append(DRAFTS[entry.sha256])
    return found


class Histories(RuleBasedStateMachine):
    @initialize()
    def begin(self):
        self.root, self.clock = Path(tempfile.mkdtemp()), count(1)
        self.folder, self.originals = self.root / "0" / "d", self.root / "originals"
        write_tree(self.originals, DRAFTS)
        self.store, self.replica = Archive(self.root / "store"), self.root / "replica"
        self.model = {}
        self.before = None  # While the store is damaged, its bytes as they were.
        self.is_replicated = False
        self.numbers = {}  # By path and version, the entry that first had that number.

    def teardown(self):
        shutil.rmtree(getattr(self, "root", ""), ignore_errors=True)

    def write(self, folder, name, data):
        write_tree(folder, {name: data})
        os.utime(folder / name, (next(self.clock),) * 2)
        return folder / name

    @valid
    @rule(name=NAMES, data=DATA)
    def add(self, name, data):
        file = self.write(self.folder, name, data)
        try:
            self.store.add(file, prefix="d")
        except docx2md.Usage:
            assert versions(self.store) == self.model
            self.store.add(file, prefix="d", new_version=True)
        if self.model.setdefault(f"d/{name}", [])[-1:] != [data]:
            self.model[f"d/{name}"].append(data)
            self.is_replicated = False

    @holding
    @rule(place=PLACES)
    def revert(self, place):
        path = sorted(self.model)[place % len(self.model)]
        self.add(path[2:], self.model[path][place // 2 % len(self.model[path])])

    @valid
    @rule(to=st.integers(0, 2))
    def move(self, to):
        self.folder = self.root / str(to) / "d"

    @holding
    @rule(place=PLACES, whole=st.booleans())
    def remove(self, place, whole):
        path = sorted(self.model)[place % len(self.model)]
        at = place // 2 % len(self.model[path])
        self.store.remove(path if whole else f"{path}@{list(self.store.entries(path))[at].version}")
        del self.model[path][slice(None) if whole else at]
        self.model = {path: held for path, held in self.model.items() if held}
        self.is_replicated = False

    @valid
    @rule(name=NAMES, drafts=st.lists(DATA, min_size=1, max_size=3))
    def merge_another_store(self, name, drafts):
        other = Archive(self.root / f"other{next(self.clock)}")
        for data in drafts:
            other.add(self.write(self.root / "elsewhere", name, data), prefix="d")
        self.merge(other)

    @valid
    @rule()
    def merge_the_replica(self):
        if self.replica.exists():
            self.merge(Archive(self.replica))

    def merge(self, other):
        entries = set(self.store.entries())
        records = {(e.path, e.sha256, e.modified_ns) for e in entries}
        removed = {(e.path, e.sha256) for e in self.store.events() if e.kind == "removal"}
        offered, latest = {}, {e.path: (e.path, e.sha256, e.modified_ns) for e in other.entries()}
        closed = {r[0] for r in latest.values() if r not in records and r[:2] in removed}
        for entry in other.entries():
            record = entry.path, entry.sha256, entry.modified_ns
            if record in records or (record[:2] not in removed and entry.path not in closed):
                offered.setdefault(entry.path, []).append(record)
        assert not any(each.error for each in self.store.merge(other.path, new_version=True))
        after = versions(self.store)
        for path, own in offered.items():
            ours, theirs = self.model.get(path, []), [DRAFTS[record[1]] for record in own]
            goes_on = len(theirs) > len(ours) and theirs[: len(ours)] == ours
            lags = not goes_on and (own[-1] in records or ours[: len(theirs)] == theirs)
            assert after[path][-1] == (ours if lags else theirs)[-1]
            assert set(after[path]) == {*ours, *theirs}
            self.model[path] = after[path]
        self.is_replicated = False

    @valid
    @rule()
    def go_back_to_format_1(self):
        """Whatever writes next has to migrate it."""
        events = list(self.store.events())
        as_format_1(self.store)
        assert list(self.store.events()) == events

    @valid
    @rule(removals=st.booleans())
    def replicate(self, removals):
        before = versions(Archive(self.replica)) if self.replica.exists() else {}
        assert not any(e.error for e in self.store.replicate(self.replica, removals=removals))
        replica = Archive(self.replica)
        assert replica.verify() == []
        assert set(self.store.entries()) <= set(replica.entries())
        assert set(self.store.events()) <= set(replica.events())
        if removals:
            assert versions(replica) == self.model
            assert self.store.replicate(self.replica, check=True) == []
        else:
            assert all(set(before[path]) <= set(versions(replica)[path]) for path in before)
        self.is_replicated = True

    @holding
    @rule(kind=st.sampled_from(["bit", "sector", "page", "cut", "entry", "event"]), place=PLACES)
    def damage(self, kind, place):
        self.before = Path(self.store.path).read_bytes()
        data = bytearray(self.before)
        at, size = place * 7919 % len(data), 512 if kind == "sector" else 4096
        if kind == "bit":
            data[at] ^= 1 << place % 8 if at not in range(60, 64) else 0  # Not a newer version.
        elif kind == "cut":
            del data[at // size * size :]
        elif kind in ("sector", "page"):
            data[at // size * size : at // size * size + size] = bytes(size)
        Path(self.store.path).write_bytes(data)
        for table in {"entry": ("documents", "documents_copy"), "event": ["events"]}.get(kind, ()):
            rowids = sql(self.store, f"SELECT rowid FROM {table}")
            sql(self.store, f"DELETE FROM {table} WHERE rowid = ?", *rowids[place % len(rowids)])

    @precondition(lambda self: self.before)
    @rule(by=st.sampled_from(["replicate", "replica", "originals", "nothing"]))
    def repair(self, by):
        has_replica, outcomes = self.replica.exists(), []
        with suppress(docx2md.InvalidContainer):  # Too little of it is left to know it by.
            if by == "replicate" and has_replica:
                kept = self.replica.read_bytes()
                outcomes = self.store.replicate(self.replica)
            else:
                donors = {"replica": has_replica and self.replica, "originals": self.originals}
                outcomes = self.store.repair(donors.get(by) or None)
            is_valid = self.store.verify() == []
            assert is_valid or not (
                self.is_replicated and by.startswith("replica") and self.can_vouch()
            )
            if is_valid and not any("add again" in each.note for each in outcomes):
                self.before = None
                return
            if is_valid and self.is_replicated:
                assert versions(self.store) == self.model
        Path(self.store.path).write_bytes(self.before)
        if by == "replicate" and has_replica:
            self.replica.write_bytes(kept)
        self.before = None

    def can_vouch(self):
        return all(event.kind != "loss" for event in Archive(self.replica).events())

    @invariant()
    def never_gives_the_wrong_version(self):
        latest = {path: held[-1] for path, held in self.model.items()}
        with tempfile.TemporaryDirectory() as out, suppress(docx2md.InvalidContainer):
            if not any(outcome.error for outcome in self.store.restore(out)):
                assert read_tree(out) == latest
            else:
                assert self.before
        for path, data in latest.items():
            with suppress(*[docx2md.Error] * bool(self.before)), self.store.open(path) as document:
                assert document.sha256 == sha256(data)
        assert self.before or versions(self.store) == self.model

    @invariant()
    def never_gives_a_number_twice(self):
        for entry in () if self.before else self.store.entries():
            first = self.numbers.setdefault((entry.path, entry.version), entry)
            assert first.sha256 == entry.sha256 or self.has_lost_events()

    def has_lost_events(self):
        return any(event.kind == "loss" for event in self.store.events())


TestHistories = Histories.TestCase
TestHistories.settings = settings(
    max_examples=int(os.environ.get("DOCX2MD_HISTORIES", 20)), stateful_step_count=25, deadline=None
)
