"""Each target gives one text to a family of readers. A reader may refuse it, but may not crash or break a promise."""

import re
import tempfile
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import msgspec
from markdown_it import MarkdownIt

from fuzz import samples
from tribunal import lint, markup, text
from tribunal.errors import BadInput, MalformedReply
from tribunal.evidence import dates
from tribunal.evidence.citations import Citations
from tribunal.evidence.passages import passages
from tribunal.evidence.snapshot import File, Snapshot
from tribunal.evidence.tree import Tree
from tribunal.ledger.claim import Claim
from tribunal.ledger.ledger import Ledger, Terms
from tribunal.ledger.packet import Packet
from tribunal.ledger.replies.reader import read_answer, read_report
from tribunal.ledger.restatement import restatement
from tribunal.ledger.statement import Occasion, faults, statement
from tribunal.lint.folder import Folder
from tribunal.protocols.audit import replies as audit
from tribunal.protocols.audit import wording
from tribunal.protocols.debate import replies as debate
from tribunal.protocols.draft import replies as draft
from tribunal.protocols.refine import replies as refine
from tribunal.protocols.refine.types import Review, Scores, Writing
from tribunal.records import retro
from tribunal.records.brief import pick
from tribunal.records.brief_reader import read_brief
from tribunal.records.citation import FOUND, Citation
from tribunal.seats import adapter_file
from tribunal.seats import config as settings
from tribunal.seats.launcher import Exit
from tribunal.seats.output import interpret

_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_LEDGER = Ledger(Terms("approval"), {id: Claim(id, id[0], "r0", "The limit is five.") for id in ("A1", "B1")})
_RECORDS = {f"{kind}.md": samples.SOUND[f"{kind}s"][0] for kind in ("ledger", "verdict", "retro")}


class Memory(Tree):
    def __init__(self, contents):
        super().__init__(Snapshot({name: File("", len(content)) for name, content in contents.items()}))
        self.content = contents.get


_CITE = Citations(Memory(samples.PROJECT), "Can it ship?")


def answers(raw):
    answer = read_answer(raw)
    first = Occasion("A", "r0", Ledger(Terms("approval")), lambda _: Citation(), lambda _: ())
    later = Occasion("A", "r1", _LEDGER, first.cite, first.artifacts_in, None, Packet("A", {"P1": "B1"}, {"M1": "A1"}))
    if not faults(answer, first, live=True) and any(closing.stance == "ship" for closing in answer.closings):
        assert "ship" in raw.lower() or "\\u" in raw or "\x1b" in raw, "an approval that nobody gave"
    figures = [*(block.confidence for block in answer.blocks), *(move.probability or 0 for move in answer.moves)]
    assert all(0 <= figure <= 1 for figure in figures), "a probability out of range"
    assert all(block.text.strip() for block in answer.blocks), "a claim with no words"
    for occasion in (first, later):
        said = statement(answer, occasion)
        _can_be_journalled(said)
        assert len({claim.id for claim in said.claims}) == len(said.claims), "two claims with one id"
    with suppress(MalformedReply):
        _can_be_journalled(restatement(answer, later))
    with suppress(MalformedReply):
        _can_be_journalled(read_report(raw))


ROLES = [
    audit.draft,
    lambda raw: audit.audit(raw, []),
    partial(audit.reconstruction, needs_text=True),
    partial(debate.framing, wanted=1),
    partial(debate.defence, owed=["C1"]),
    debate.challenges,
    debate.evaluation,
    debate.synthesis,
    draft.outline,
    draft.text,
    draft.attacks,
    draft.alarms,
    partial(draft.grades, ids=["1"], refused={}),
    *(partial(refine.read, kind=kind) for kind in (Writing, Review, Scores)),
]


def roles(raw):
    for reader in ROLES:
        with suppress(MalformedReply):
            _can_be_journalled(reader(raw))
            assert re.search(r"[\w{]", raw), "an empty answer was accepted"


def citations(evidence):
    citation = _CITE(evidence)
    _can_be_journalled(citation)
    for pointer in citation.pointers:
        assert not re.search("<(?!/?mark>)", "".join(line for _, line in markup.excerpt(pointer))), "markup got through"
        if pointer.result in FOUND and not pointer.absent:
            first, last = pointer.found
            lines = samples.PROJECT[pointer.path].splitlines()
            assert 1 <= first <= last <= len(lines), "lines that the file does not have"
            # Copied line numbers and escaped line ends are forgiven, so letters alone are compared.
            quoted = re.findall(r"[^\W\d_]", re.sub(r"\\[nrt]|L(?=\d)", "", pointer.quote))
            there = iter("".join(lines[first - 1 : last]))
            assert all(letter in there for letter in quoted), "a quotation that is not in the file"


def briefs(source):
    with suppress(BadInput):
        brief = read_brief(_as_loaded(source))
        _can_be_journalled(brief)
        assert all(question.strip() for question in brief.questions), "an empty question"
        assert all(path.strip() for path in (*brief.artifacts, *brief.context)), "an empty path"
        assert all(check.command for check in brief.checks), "a check with no command"
        assert not any("\0" in each for each in (*brief.artifacts, *brief.context, *map(str, brief.checks))), "a NUL"
        assert all(pick(brief.options, option.label) == option.label for option in brief.options), "a dead option"


def ledgers(page):
    linted({"ledger.md": page})


def verdicts(page):
    linted({"verdict.md": page})


def retros(page):
    page = _as_loaded(page)
    linted({"retro.md": page})
    before, new = retro.values(page), {"outcome": "It held.", "template_delta": "Ask again."}
    retro.settled_claims(before)
    assert retro.values(retro.with_fields(page, new)) == before | new, "setting two fields did something else"


def linted(pages):
    files = _RECORDS | {"answers/seat-b.md": samples.CLAIM + "SEVERITY: blocker\n"} | pages
    findings, _ = lint.check([(Folder("panel", list(files), lambda name: files[name].encode()), None)])
    lengths = {f"panel/{name}": _as_loaded(page).count("\n") + 1 for name, page in files.items()}
    assert all(1 <= each.line <= lengths[each.path] for each in findings), "a line that the file does not have"
    return findings


def prose(said):
    """Everything that `texts` runs, without the renderer that judges it."""
    text.cell(said), text.fenced(said), markup.prose(said), wording.asserts(said, "five get in", tenseless=True)
    dates.of(["a.md"], Memory({"a.md": said}))
    Citations(Memory({"a.md": said}))('a.md:1 "six ... get in"')
    return list(passages("a.md", said, 60))


def texts(said):
    cut = prose(said)
    assert all(0 < len(each.text) <= 60 and said.startswith(each.text, each.start) for each in cut), "a bad passage"
    assert "".join("".join(each.text for each in cut).split()) == "".join(said.split()), "words were left out"
    assert not re.search(r"[\0-\x08\x0b-\x1f\x7f-\x9f]", text.printable(said)), "a control character got through"
    assert not re.search("<(?!/?(?:b|code)>)", markup.prose(said)), "markup got into a page"
    assert set(_tags(text.markdown(said))) <= {"p", "code", "strong"}, "markup got into a paragraph"
    row = _tags(f"| a | b |\n|---|---|\n| {text.cell(said)} | <i> |")
    assert [tag for tag in row if tag not in ("code", "strong")][-3:] == ["td", "td", "i"], "a cell broke its row"
    assert _tags(f"{text.fenced(said)}\n\nafter") == ["pre", "code", "p"], "a fence was broken"


def config(source):
    with tempfile.NamedTemporaryFile(suffix=".yaml") as file, suppress(BadInput):
        Path(file.name).write_bytes(source.encode())
        assert all(seat.kinds for seat in settings.load(Path(file.name)).seats.values()), "a seat of no kind"


def output(printed):
    for each in _outputs():
        reply = interpret(each, Exit(0, printed.encode(), b""))
        _can_be_journalled((reply.detail, reply.model, reply.cost_usd, reply.input_tokens))
        assert 0 <= (reply.cost_usd or 0) < float("inf"), "a cost that no cap would stop"
        assert reply.cause or "{" in printed, "an answer that was never finished"


@cache
def _outputs():
    return [each for name in adapter_file.known() if (each := adapter_file.load(name).output).answer]


def _as_loaded(source):
    return source.replace("\r\n", "\n").replace("\r", "\n")


def _can_be_journalled(value):
    msgspec.json.encode(value)


def _tags(page):
    return re.findall(r"<([\w!?]+)", _RENDERER.render(page))


TARGETS = {each.__name__: each for each in (answers, roles, citations, briefs, ledgers, verdicts, retros)} | {
    "text": texts,
    "config": config,
    "output": output,
}
