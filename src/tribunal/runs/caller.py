"""The one way to call a seat. What the journal already holds is replayed, and the rest is performed."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from msgspec.structs import replace

from tribunal import disk, limits, templating, text
from tribunal.errors import Incomplete, MalformedReply, TribunalError, Waiting
from tribunal.evidence import copies
from tribunal.evidence.copies import Copy
from tribunal.evidence.snapshot import Snapshot
from tribunal.records.citation import Span
from tribunal.runs.events import Call, Halt, SeatInfo
from tribunal.runs.progress import Progress
from tribunal.runs.receipts import Receipt
from tribunal.runs.run import WAITING_DIR, Run, seat_ids
from tribunal.seats import environment, failures, launcher
from tribunal.seats.config import Config
from tribunal.seats.failures import Cause
from tribunal.seats.seat import Reply, Seat, SeatRequest

if TYPE_CHECKING:
    from tribunal.checks.sandbox import Sandbox


T = TypeVar("T")
_UNREADABLE: tuple[Cause, ...] = ("out of shape", "cut off")


@dataclass
class Allowance:
    """A limit on calls that several runs share."""

    most: int
    used: int
    has_refused: bool = False

    def take(self) -> None:
        if self.used >= self.most:
            self.has_refused = True
            raise Incomplete(self.spent)
        self.used += 1

    @property
    def spent(self) -> str:
        return f"the study has reached --max-calls {self.most}. Raise or remove that limit"


@dataclass(frozen=True)
class Caps:
    calls: int | None = None
    cost_usd: float | None = None
    shared: Allowance | None = None


@dataclass(frozen=True)
class Question(Generic[T]):
    step: str
    prompt: Callable[[Seat], str]
    schema: Callable[[Seat], dict[str, Any]]
    read: Callable[[str], T]
    """Raises MalformedReply."""
    flaws: Callable[[T], str] = lambda _: ""
    """What earns a usable answer its second try."""
    salvage: Callable[[str, Cause], None] = lambda *_: None
    """Is given what a failed call printed, which may hold an objection."""
    optional: bool = False
    """Two malformed answers do not stop the run."""
    told_as: str | None = None
    """The step's name as the seat is told it, where that differs."""
    tally: Callable[[T], str] | None = None
    """What a usable answer holds, in a few words, for whoever is watching."""
    search: bool = False
    """Switch on the seat's own web search, if it has one."""
    must_read: Mapping[str, Span | None] = field(default_factory=dict)


class SeatFailed(Incomplete):
    def __init__(self, id: str, seat: Seat, cause: Cause, detail: str) -> None:
        super().__init__(f"{failures.describe(seat.name, cause, detail)} {seat.cure(cause)}")
        self.seat, self.cause = id, cause


class NeedsUser(Waiting):
    """A protocol waits for a choice. Its message is whole, and says RUN for the run's folder."""


class _Stopped(Incomplete):
    """Calls that went side by side, of which some failed or wait."""

    def __init__(self, stops: list[BaseException], answered: list[str]) -> None:
        self.stops, self.answered = stops, answered


def seat_infos(seats: list[Seat]) -> list[SeatInfo]:
    return [
        SeatInfo(id, seat.name, seat.family, seat.kind, seat.model, seat.config.scripted, seat.effort)
        for id, seat in zip(seat_ids(len(seats)), seats, strict=True)
    ]


def tries_again(cause: Cause | None, complaint: str, is_on_record: bool) -> bool:
    """An older release may have asked again where this one would not. What it was told then still counts."""
    return cause in failures.WORTH_A_SECOND_TRY if cause else bool(complaint) or is_on_record


def can_do_without(causes: list[Cause]) -> bool:
    """Whether two failed tries of an optional question let the run go on."""
    return len(causes) == 2 and "error" not in causes and causes[-1] in _UNREADABLE


def _read(question: Question[T], call: Call, answer: str, usable: list[T]) -> tuple[Cause | None, str]:
    """Add the answer to `usable` if it is. Gives why the call failed, if it did, and what to tell the seat."""
    if call.cause:
        question.salvage(answer, call.cause)
        return call.cause, call.detail
    try:
        usable.append(question.read(answer))
    except MalformedReply as fault:
        return "out of shape", str(fault)
    return None, question.flaws(usable[-1])


def _prompt(seat: Seat, question: Question[Any], complaint: str, unread: str) -> str:
    """A seat remembers nothing. Unless it is shown its first answer, a finding in that is lost."""
    prompt = question.prompt(seat)
    if not (complaint or unread):
        return seat.wrap_prompt(prompt)
    again = partial(
        templating.render, "core/templates/second-try.md", prompt=prompt.rstrip(), complaint=text.line(complaint)
    )
    reminded = seat.wrap_prompt(again(unread=unread))
    return reminded if seat.fits(reminded) else seat.wrap_prompt(again(unread=""))


class Caller:
    def __init__(
        self,
        run: Run,
        seats: Mapping[str, Seat],
        caps: Caps,
        progress: Progress,
        settings: Config | None = None,
        sandbox: "Sandbox | None" = None,
    ) -> None:
        """Having a `sandbox` is the user's consent to checks."""
        self.settings, self.sandbox = settings or Config(), sandbox
        self._snapshot = run.start.snapshot
        self.run, self.seats, self.caps, self.progress = run, seats, caps, progress
        self._idle: dict[str, list[Copy]] = defaultdict(list)
        self._without_copy: list[str] = []
        self._queues = {
            seat.queue or id: asyncio.Semaphore(1 if seat.queue else seat.config.parallel) for id, seat in seats.items()
        }
        self._in_flight = 0

    def __enter__(self) -> "Caller":
        for folder in copies.abandoned():
            launcher.end_strays(folder)
            copies.remove(folder)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        """Whatever stops the run is journalled here, once."""
        self.use_snapshot(Snapshot())
        if isinstance(error, Incomplete | Waiting):
            halt = self._halt(error)
            self.run.journal.append("halt", "", halt)
            raise (Waiting if halt.waiting else Incomplete)(self.run.with_run_path(halt.message)) from None

    def use_snapshot(self, snapshot: Snapshot) -> None:
        """From now on, seats work in copies of these files."""
        for idle in self._idle.values():
            while idle:
                idle.pop().remove()
        self._snapshot = snapshot

    async def together(self, work: Mapping[str, Awaitable[T]]) -> dict[str, T]:
        """Side by side. When one seat fails the others still finish, since their answers are paid for."""
        outcomes = dict(zip(work, await asyncio.gather(*work.values(), return_exceptions=True), strict=True))
        done = {id: outcome for id, outcome in outcomes.items() if not isinstance(outcome, BaseException)}
        stops = [outcome for outcome in outcomes.values() if isinstance(outcome, BaseException)]
        for stop in stops:
            if not isinstance(stop, Incomplete | Waiting):
                raise stop
        if stops:
            stops = [each for stop in stops for each in (stop.stops if isinstance(stop, _Stopped) else [stop])]
            raise _Stopped(stops, [self.run.names[id] for id in done if id in self.seats])
        return done

    async def ask_one(self, id: str, question: Question[T]) -> T:
        """The seat's last usable answer."""
        return (await self.answers(id, question))[-1]

    async def ask_all(self, questions: Mapping[str, Question[T]]) -> dict[str, list[T]]:
        """Each seat's usable answers to its own question."""
        return await self.together({id: self.answers(id, question) for id, question in questions.items()})

    async def answers(self, id: str, question: Question[T]) -> list[T]:
        """One usable answer, or two if a flaw earned a second try. None from a dropped seat, or if it is optional."""
        past = [call for call in self.run.calls if (call.step, call.seat) == (question.step, id)]
        unread = ""
        while True:
            usable: list[T] = []
            causes: list[Cause] = []
            complaint, fresh = "", False
            for _ in range(2):
                if not past and id not in self.seats:
                    return usable
                fresh = not past
                call = past.pop(0) if past else await self._call(id, question, complaint, unread)
                answer = self.run.answer(call)
                cause, complaint = _read(question, call, answer, usable)
                if cause == "out of shape" and id in self.seats:
                    self.seats[id].after_malformed_answer()
                if fresh:
                    trouble = cause or (complaint and "incomplete")
                    self.progress.finished(self.run.names[id], question.step, call.seconds, trouble or None)
                    if question.tally and not trouble:
                        self.progress.say(f"{self.run.names[id]}: {question.tally(usable[-1])}")
                unread = (answer.strip() if cause in (None, *_UNREADABLE) else "") or unread
                causes += [cause] if cause else []
                if not tries_again(cause, complaint, is_on_record=bool(past)):
                    break
            if usable or (question.optional and can_do_without(causes)):
                return usable
            if fresh:
                raise SeatFailed(id, self.seats[id], causes[-1], self._evidence(call, complaint))
            # That failure stopped an earlier process. This one is the resume, and tries afresh.

    async def _call(self, id: str, question: Question[Any], complaint: str, unread: str) -> Call:
        seat = self.seats[id]
        queue = self._queues[seat.queue or id]
        if queue.locked():
            self.progress.queued(seat.name, question.step)
        async with queue:
            await self._make_copies(id)
            self._check_caps()
            number = sum((call.step, call.seat) == (question.step, id) for call in self.run.calls) + 1
            stem = f"{question.step}-{id}" + (f"-{number}" if number > 1 else "")
            with (
                self._copy(id, question.step) as copy,
                Receipt(self.run.folder / "calls", stem) as receipt,
                launcher.tidying_last(),
            ):
                began = time.monotonic()
                prompt, reply = await self._send(
                    seat, question, partial(_prompt, seat, question, complaint, unread), stem, copy
                )
                if len(reply.text) > limits.TEXT_BYTES:
                    start, detail = reply.text[: limits.TEXT_BYTES], "its answer is over the limit of 2 MiB"
                    reply = replace(reply, text=start, cause="too long", detail=detail)
                call = Call(
                    step=question.step,
                    seat=id,
                    stem=stem,
                    prompt_digest=disk.digest(prompt),
                    answer_digest=disk.digest(reply.text),
                    seconds=round(time.monotonic() - began, 2),
                    cause=reply.cause,
                    detail=text.line(environment.scrub(reply.detail, seat.secrets)),
                    model=reply.model,
                    input_tokens=reply.input_tokens,
                    output_tokens=reply.output_tokens,
                    cost_usd=reply.cost_usd,
                    unread=reply.unread,
                )
                receipt.fill(call, reply.text)
                self.run.record(call, reply.text)
        return call

    async def _send(
        self, seat: Seat, question: Question[Any], word: Callable[[], str], stem: str, copy: Copy
    ) -> tuple[str, Reply]:
        prompt = word()
        disk.write(self.run.prompt_path(stem), prompt)
        if not seat.fits(prompt):
            return prompt, Reply(
                cause="too long", detail=f"the prompt is past its context of {seat.context_tokens} tokens"
            )
        schema = question.schema(seat) if seat.takes_schema else None
        self.progress.started(seat.name, question.step)
        self._in_flight += 1
        try:
            step = question.told_as or question.step
            desk = self.run.folder / WAITING_DIR / stem
            request = SeatRequest(step, prompt, schema, copy, desk, question.search, question.must_read)
            reply = await seat.for_step(step).call(request)
        finally:
            self._in_flight -= 1
        if reply.cause == "no schema":
            seat.takes_schema = False
        elif reply.cause == "no tools":
            seat.has_tools = seat.has_files = False
            self.run.note(f"Seat {seat.name} does not take tools, so it saw only the files that were in its prompt.")
        else:
            return prompt, reply
        return await self._send(seat, question, word, stem, copy)

    def _needs_files(self, seat: Seat) -> bool:
        return seat.has_files or (seat.has_tools and bool(self._snapshot.context))

    async def _make_copies(self, id: str) -> None:
        """Calls that begin together get their copies together."""
        if self._needs_files(self.seats[id]) and not self._idle[id]:
            self._without_copy.append(id)
            await asyncio.sleep(0)
            ids, self._without_copy = self._without_copy, []
            if ids:  # Or another call has made them all.
                for each, copy in zip(ids, Copy.several(self._snapshot, self.run.root, len(ids)), strict=True):
                    self._idle[each].append(copy)

    @contextmanager
    def _copy(self, id: str, step: str) -> Iterator[Copy]:
        """The seat's own copy, made again only if it wrote in it."""
        seat, idle = self.seats[id], self._idle[id]
        copy = idle.pop() if idle else Copy(self._snapshot if self._needs_files(seat) else Snapshot(), self.run.root)
        try:
            yield copy
            written = copy.changes()
        except BaseException:
            copy.remove()
            raise
        if written:
            copy.remove()
            files = ", ".join(written[:5]) + (f" and {len(written) - 5} more" if len(written) > 5 else "")
            said = f"Seat {id} ({seat.name}) wrote in its copy during {step}: {files}."
            self.run.note(text.line(f"{said} The copy was discarded."))
        else:
            idle.append(copy)

    def _evidence(self, call: Call, complaint: str) -> str:
        """A short dead answer is often a message from the vendor, which the user needs to see."""
        said = text.line(self.run.answer(call)) if not call.cause else None
        if said is None or len(said) > 200:
            return complaint
        return f'{complaint}; all it said was "{said}"' if said else "its answer was empty"

    def _check_caps(self) -> None:
        if self.caps.calls is not None and len(self.run.calls) + self._in_flight >= self.caps.calls:
            raise Incomplete(f"the run has reached --max-calls {self.caps.calls}. Raise or remove that limit")
        spent = sum(call.cost_usd or 0 for call in self.run.calls)
        if self.caps.cost_usd is not None and spent >= self.caps.cost_usd:
            raise Incomplete(
                f"the run has cost ${spent:.4f}, reaching --max-cost {self.caps.cost_usd:g}. Raise or remove that limit"
            )
        if self.caps.shared:
            self.caps.shared.take()

    def _halt(self, error: TribunalError) -> Halt:
        if isinstance(error, NeedsUser):
            return Halt(True, str(error))
        stops, answered = (error.stops, error.answered) if isinstance(error, _Stopped) else ([error], [])
        message = f'{"; ".join(dict.fromkeys(map(str, stops)))}, then run "tribunal resume RUN".'
        if spent := next((s for s in stops if isinstance(s, SeatFailed) and s.cause in ("quota", "refused")), None):
            message += f" To seat another model in its place, add --replace {spent.seat}=SEAT."
        if answered:
            message += f" The answer of {' and '.join(answered)} is saved."
        return Halt(
            waiting=all(isinstance(stop, Waiting) for stop in stops),
            message=message.replace(str(self.run.folder), "RUN"),
            dead=tuple(stop.seat for stop in stops if isinstance(stop, SeatFailed)),
        )
