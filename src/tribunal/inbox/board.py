"""What the web inbox shows and does, apart from HTTP."""

import os
import threading
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import partial
from pathlib import Path

from tribunal import disk
from tribunal.archive import listing
from tribunal.errors import BadInput
from tribunal.inbox import acting, items
from tribunal.inbox.items import Source
from tribunal.protocols.items import Item
from tribunal.protocols.panel.start import panel
from tribunal.protocols.resume import resume
from tribunal.runs import locks
from tribunal.runs.job import Job
from tribunal.runs.run import WAITING_DIR, Run

GO_ON = "resume"
_LONG_REPLY = 200


class Repeated(BadInput):
    """It is done if the person asks again."""


@dataclass(frozen=True)
class Choice:
    name: str
    words: str
    delta: str
    stamp: str
    """That of the item as the person saw it."""
    is_sure: bool


def key(folder: Path) -> str:
    return disk.digest(bytes(folder.resolve()))[:12]


def stamp(item: Item) -> str:
    """It changes with whatever a person would have to read again."""
    return disk.digest(repr((item.kind, item.title, item.choices, item.body, item.done)))[:16]


class Board:
    def __init__(self, where: Path | None, config: Path | None) -> None:
        self.where, self.config = where, config
        self._jobs: dict[str, Job] = {}
        self._known: dict[Path, tuple[object, Source]] = {}
        self._acting = threading.Lock()

    def sources(self) -> dict[str, Source]:
        """The newest first. The page asks every few seconds, so only a run that has changed is read again."""
        found = {}
        for folder in reversed(listing.folders(self.where)):
            version, known = _version(folder), self._known.get(folder)
            if not known or known[0] != version:
                known = self._known[folder] = version, items.read(folder)
            found[key(folder)] = known[1]
        return dict(sorted(found.items(), key=lambda each: each[1].about.date or "", reverse=True))

    def job(self, run: str) -> Job | None:
        return self._jobs.get(run)

    def is_working(self, run: str) -> bool:
        return run in self._jobs and self._jobs[run].thread.is_alive()

    def act(self, run: str, id: str, choice: Choice) -> str:
        with self._acting:
            source = self.sources().get(run)
            if source and source.fault:
                raise BadInput(f"this run cannot be read, so nothing was done. {source.fault}")
            if not source or not (item := next((each for each in source.items if each.id == id), None)):
                raise BadInput("this item has been dealt with already, here or elsewhere. Nothing more was done.")
            if self.is_working(run):
                raise BadInput("the run has gone on, and is working. Nothing was done.")
            if choice.stamp != stamp(item):
                raise BadInput("this item has changed since you opened it, so nothing was done. Reload to see it.")
            if choice.name == GO_ON and item.kind == "stopped":
                return self._go_on(source)
            if item.kind == "prompt" and not choice.is_sure:
                _doubt(item, choice.words, source)
            done = acting.act(item, choice.name, choice.words, choice.delta, self.config)
            return f"{done.said} {self._go_on(source)}" if done.can_go_on else done.said

    def start(self, question: str, paths: list[str], approve: bool, chats: list[str]) -> str:
        """A panel whose seats are the person's own chat windows. Gives the run's key."""
        if len(chats) < 2:
            raise BadInput("name two chats or more, such as ChatGPT and Claude.")
        seats = [f"chat:{name}" for name in chats]
        ask = partial(panel, question=question, paths=paths, approve=approve, seats=seats, config=self.config)
        if "-" in paths:
            raise BadInput("name files or folders. There is nothing to pipe in here.")
        job = Job(lambda progress: ask(one_family=True, progress=progress))
        job.thread.join()
        if not job.run:
            raise BadInput(job.error or "the panel could not be started.")
        return key(job.run.folder)

    def _go_on(self, source: Source) -> str:
        self._jobs[key(source.folder)] = Job(
            lambda progress: resume(source.folder, config=self.config, progress=progress)
        )
        return "The run goes on."


def _doubt(item: Item, words: str, source: Source) -> None:
    """A clipboard that still holds one seat's reply would make two seats agree, and a reply once read stays."""
    if words.split() in ([], item.parts[0].text.split()):
        return
    run, seat = Run.read(source.folder), items.seat_of(item.key)
    replies = [(call.seat, run.answer(call)) for call in run.calls]
    replies += [(items.seat_of(each.key), each.parts[1].text) for each in source.items if each.kind == "prompt"]
    twin = next((id for id, reply in replies if id != seat and reply.split() == words.split()), None)
    if twin and len(words) > _LONG_REPLY:
        why = f"that is word for word the reply of {run.names[twin].removeprefix('chat:')}"
    elif item.key.startswith("r0-") and "claim" not in words.casefold() and "verdict" not in words.casefold():
        why = "that has no claim and no verdict"
    else:
        return
    raise Repeated(f"{why}, so it was not saved. If it is right, press again.")


def _version(folder: Path) -> object:
    stats = []
    with suppress(OSError):
        stats += [(each.name, each.stat().st_mtime_ns, each.stat().st_size) for each in os.scandir(folder)]
        stats += [
            (each.name, each.stat().st_mtime_ns, each.stat().st_size) for each in os.scandir(folder / WAITING_DIR)
        ]
    return stats, date.today(), folder.is_dir() and locks.is_locked(folder)
