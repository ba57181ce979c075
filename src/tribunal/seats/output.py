"""Read what a CLI printed, as its adapter says to."""

import json
import re
import sys
from typing import Annotated, Any

import msgspec

from tribunal.seats import failures, frame
from tribunal.seats.command import last_words
from tribunal.seats.failures import Cause
from tribunal.seats.launcher import Exit
from tribunal.seats.seat import Reply

_BROKEN_VALUES = 20

Pattern = str
Query = str
"""JMESPath, over the list of JSON values that the CLI printed."""
InnerPath = Annotated[str, msgspec.Meta(pattern=r"^(?!/)(?!(?:.*/)?\.\.(?:/|$)).+$")]


class Output(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """With no `answer`, all of stdout is the answer."""

    answer: Query | None = None
    finished: Query | None = None
    error: Query | None = None
    refused: Query | None = None
    cut_off: Query | None = None
    continued: Query | None = None
    model: Query | None = None
    input_tokens: Query | None = None
    output_tokens: Query | None = None
    cost_usd: Query | None = None
    markers: bool = False
    usage_file: InnerPath | None = None
    errors_on_stderr: bool = False
    signs: dict[Cause, Pattern] = {}
    retrying: Pattern | None = None
    give_up: Pattern | None = None

    def __post_init__(self) -> None:
        """A slip in an adapter should show before a call is paid for."""
        import jmespath

        if self.answer and not self.finished:
            raise ValueError("`answer` needs `finished`, or half an answer would pass for a whole one")
        if self.continued and not self.markers:
            raise ValueError("`continued` needs `markers`")
        verdicts = (self.finished, self.error, self.refused, self.cut_off, self.continued)
        usage = (self.model, self.input_tokens, self.output_tokens, self.cost_usd)
        for query in filter(None, (self.answer, *verdicts, *usage)):
            try:
                jmespath.compile(query)
            except ValueError:
                raise ValueError(f"{query!r} is not JMESPath") from None
        for pattern in filter(None, (*self.signs.values(), self.retrying, self.give_up)):
            try:
                re.compile(pattern)
            except re.error:
                raise ValueError(f"{pattern!r} is not a regular expression") from None


def interpret(output: Output, done: Exit, usage: bytes = b"") -> Reply:
    import jmespath
    from jmespath.exceptions import JMESPathError

    events = _json_values(done.stdout) + _json_values(usage)
    if output.errors_on_stderr and done.status != 0:
        events += _json_values(done.stderr)

    def get(query: Query | None, kind: Any = object) -> Any:
        try:
            value = jmespath.search(query, events) if query else None
        except JMESPathError:  # A failed call leaves out the fields that a sum would add.
            return None
        return value if isinstance(value, kind) else None

    answer = (get(output.answer, str) or "").encode(errors="replace") if output.answer else done.stdout
    cause: Cause | None = None
    error = str(get(output.error) or "")
    if get(output.refused):
        cause = "refused"
    elif error or done.status != 0:
        plain = "" if output.answer else last_words(done.stdout)
        error = error or last_words(done.stderr) or plain or f"exit {done.status}"
        cause = _diagnose(output, error)
    elif get(output.cut_off) or (output.finished and not get(output.finished)):
        cause, error = "cut off", "it did not report a finished answer"
    elif output.markers and (lost := frame.lost(answer.decode(errors="replace"), bool(get(output.continued)))):
        cause, error = "cut off", lost
    if output.answer and not answer and get(output.answer, str) is None and (cause == "cut off" or not events):
        # Whatever it printed may be the review, though not where the adapter looks for one.
        answer = done.stdout
        if answer.strip() and not cause:
            cause, error = "out of shape", "its output has no answer where the adapter looks for one"
    cost = get(output.cost_usd, int | float)
    return Reply(
        text=answer,
        cause=cause,
        detail=_encodable(error[:300]),
        model=_encodable(get(output.model, str) or "") or None,
        # The sum of no reports is 0, and no real call takes no tokens.
        input_tokens=get(output.input_tokens, int) or None,
        output_tokens=get(output.output_tokens, int) or None,
        # NaN would pass every cap.
        cost_usd=cost if cost is not None and 0 <= cost < sys.float_info.max else None,
    )


def stalled(output: Output, done: Exit) -> Reply | None:
    """A CLI that was ended while it retried has failed of whatever it was retrying."""
    if not output.retrying or done.stopped not in ("time", "hopeless"):
        return None
    for stream in (done.stderr, done.stdout):
        for line in reversed(stream[-4000:].decode(errors="replace").splitlines()[-5:]):
            if found := re.search(output.retrying, line):
                notice = found[found.lastindex or 0]
                if (cause := _diagnose(output, notice)) != "error":
                    return Reply(cause=cause, detail=f"it was ended while it retried: {notice[:250]}")
    return None


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which no journal can hold."""
    return text.encode(errors="replace").decode()


def _diagnose(output: Output, error: str) -> Cause:
    return next((cause for cause, sign in output.signs.items() if re.search(sign, error)), failures.diagnose(error))


def _json_values(printed: bytes) -> list[Any]:
    """One object, an array, or one a line, among whatever banners the CLI prints."""
    text, decoder = printed.decode(errors="replace"), json.JSONDecoder()
    values: list[Any] = []
    end, failed = 0, 0
    for line in re.finditer(r"^[{\[].*", text, re.M):
        if line.start() < end:
            continue
        # A failure in the whole text costs a pass over it. So a line is tried alone first: most are whole, or a log's.
        value, stop = _decoded(decoder, line[0], 0)
        if value is None and stop >= len(line[0].rstrip()) and failed < _BROKEN_VALUES:
            value, stop = _decoded(decoder, text, line.start())
            end, failed = (end, failed + 1) if value is None else (stop, failed)
        if value is not None:
            values += value if isinstance(value, list) else [value]
    return values


def _decoded(decoder: json.JSONDecoder, text: str, start: int) -> tuple[Any, int]:
    """The value and where it ends, or None and where it went wrong."""
    try:
        return decoder.raw_decode(text, start)
    except (ValueError, RecursionError) as error:
        return None, getattr(error, "pos", start)
