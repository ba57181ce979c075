"""Read a brief, or refuse it with the line that is wrong."""

import re
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import zip_longest
from string import ascii_uppercase
from typing import cast, get_args

from tribunal.errors import BadInput
from tribunal.records import decision_record, sections
from tribunal.records.brief import Brief, Kind, Option, OwnerCheck
from tribunal.records.sections import Line, items, prose

NO_HYPOTHESIS = Option("H0", "None of these.")

_BLANK = re.compile(r"<[^<>]*>|\{\{.*\}\}|\[[^\[\]]*\]|todo|tbd|\.\.\.|…", re.I)
_NOTHING = re.compile(r"\W*+(?:none|n/a|nothing)?\W*", re.I)
_LABEL = re.compile(r"(?:(?:option|hypothesis) +)?\(?([A-Z]|H?\d+)(?:[).:]|\s+[-–—])\s+(.+)", re.I | re.S)
_NAMED = re.compile(r"(?:,|and|\s|\([^()]*\))*(?:`([^`]+)`|\[[^\]]*\]\(([^)]+)\)|\"([^\"]+)\")")
_CHECK = re.compile(r"([^`]*+|(?:[^`:]|`[^`]*`)*+:[* ]*+)(`{1,9}+)((?:(?!\2).)++)\2([^`]*)")
_ANY_LABEL = re.compile(
    r"^ *(?:#+ ?(.*)|\*\*([^*\n]{1,60})\*\*|(?:[-*] )?(\w[\w ]{0,40})(?::(?= *$| +`)|\n[=-]{3,} *$))", re.M
)
_LIKE_CHECKS = re.compile(r"check\w*|test(?:s|ing)?|verif\w+|validat\w+|commands?|ci|gates?|lint\w*|run|pass|build")
_FILE = re.compile(r"[\w.*-]*(?:/[\w.*-]+)*(?:/|\.[A-Za-z]\w*)")


def read_brief(source: str, name: str = "", exists: Callable[[str], bool] = lambda _: False) -> Brief:
    """`name` is its file's. In a decision record, only what `exists` is taken for a path under Context."""
    if (nul := source.find("\0")) >= 0:
        number = source.count("\n", 0, nul) + 1
        raise BadInput(f"line {number} has a NUL character, so this is not UTF-8 text. Save it as UTF-8.")
    text = sections.without_comments(source)
    # Text copied from a web page has no-break spaces, which Markdown takes for letters.
    plain = text.replace("\xa0", " ")
    title, known = sections.split(decision_record.without_front_matter(plain))
    preamble = [line for line in known.get(sections.PREAMBLE, []) if not decision_record.METADATA.match(line.text)]
    # A question that opens the page is the brief's own, whatever follows.
    has_question = "question" in known or prose(preamble).split("\n\n")[0].endswith("?")
    record = None if has_question else decision_record.read(plain, name)
    title = record.title if record else title or decision_record.given_title(plain)
    if record:
        known |= {"question": [Line(1, record.question)], "options": record.options}
        known.setdefault("kind", [Line(1, record.kind)])
    elif known.keys() <= {sections.PREAMBLE}:
        known = {"question": [Line(1, decision_record.without_front_matter(text))]}
    for part in ("question", "kind", "artifacts", "context" * (not record), "options", "hypotheses"):
        for line in known.get(part, []) if part else ():
            if not line.fenced and _BLANK.fullmatch(sections.unbulleted(line.text).strip("`")):
                raise BadInput(f"line {line.number} is still the form's blank, {line.text.strip()}. Fill it in.")

    question = prose(known.get("question", preamble))
    question = question or (title if title.endswith("?") and "question" not in known else "")
    if not question:
        raise BadInput('there is no question. Write one under "## Question".')
    options = _options(known.get("options", []), "")
    hypotheses = _options(known.get("hypotheses", []), "H")
    if options and hypotheses:
        raise BadInput("it lists both Options and Hypotheses. Keep one.")
    if hypotheses:
        options = (*(option for option in hypotheses if option.label != "H0"), NO_HYPOTHESIS)
    contract = prose(known.get("contract", []))
    return Brief(
        text=re.sub(r"\n{3,}", "\n\n", text).strip() if text != source else text.strip(),
        title=title or question.split("\n")[0].lstrip("# ")[:200],
        questions=_questions(question),
        kind=_kind(known.get("kind", []), options),
        artifacts=_artifacts(known.get("artifacts", [])),
        context=tuple(path for line in known.get("context", []) for path in _paths(line) if not record or exists(path)),
        options=options,
        hypotheses=bool(hypotheses),
        checks=_checks(known.get("checks", [])),
        lenses=tuple(item.text for item in items(known.get("lenses", [])) if not _NOTHING.fullmatch(item.text)),
        tie_break="" if _NOTHING.fullmatch(tie_break := prose(known.get("tie-break", []))) else tie_break,
        max_claims=_cap(contract, "claims|findings", 6),
        max_words=_cap(contract, "words", 800),
        warnings=tuple(_checks_not_run(text, known.get("checks", []))),
    )


def _questions(text: str) -> tuple[str, ...]:
    pieces = re.split(r"^[ \t>#*+(\[-]{0,9}(?:\d\. )?\**Q(\d{1,9})\b\**(?:[.:)\]]|\s+[-–—])?\**", text, flags=re.M)
    numbers = [int(number) for number in pieces[1::2]]
    if len(numbers) < 2:
        return (text,)
    if numbers != list(range(1, len(numbers) + 1)):
        raise BadInput(f"the questions are numbered {', '.join(f'Q{n}' for n in numbers)}. Number them Q1, Q2, …")
    questions = tuple(piece.strip() for piece in pieces[2::2])
    if "" in questions:
        raise BadInput(f"question Q{questions.index('') + 1} is empty. Write it, or remove its number.")
    return questions


def _kind(lines: list[Line], options: tuple[Option, ...]) -> Kind:
    said = prose(lines)
    named = set(re.findall(r"[a-z]+", said.lower())) & set(get_args(Kind))
    if said and len(named) != 1:
        raise BadInput(f'the Kind on line {lines[0].number} is "{said}". It must be approval, choice or open.')
    kind = cast(Kind, named.pop()) if said else "choice" if options else "open"
    if kind == "choice" and len(options) < 2:
        raise BadInput('a choice needs at least two entries under "## Options".')
    return kind


def _options(lines: list[Line], prefix: str) -> tuple[Option, ...]:
    rows = [line.text.strip("| ").split("|") for line in lines if line.text.startswith("|")][2:]
    entries = [f"{row[0].strip()}: {row[1].strip()}" if len(row) > 1 else row[0] for row in rows]
    # Lines that carry their own labels are the options, and any list under them is their description.
    flush = [line.text for line in lines if not line.fenced and not line.text[:1].isdigit()]
    flush = [text for text in flush if _LABEL.fullmatch(text.replace("**", ""))]
    entries = entries or (flush if len(flush) > 1 else [item.text for item in items(lines)])
    entries = [entry for entry in entries if not _NOTHING.fullmatch(entry)]
    labelled = [_LABEL.fullmatch(entry.replace("**", "")) for entry in entries]
    if len(entries) > len(ascii_uppercase):
        raise BadInput(f"it lists {len(entries)} options, and the limit is {len(ascii_uppercase)}.")
    if sum(map(bool, labelled)) > 1:
        options = tuple(Option(found[1].upper(), found[2]) for found in labelled if found)
        if len({option.label for option in options}) < len(options):
            raise BadInput("two options have the same label.")
        if len(options) < len(entries) and any(sections.unbulleted(line.text) != line.text.strip() for line in lines):
            raise BadInput("some options have a label, such as A), and some have none. Label all or none.")
        return options
    return tuple(
        Option(f"{prefix}{index + 1}" if prefix else ascii_uppercase[index], found[2] if found else entry)
        for index, (entry, found) in enumerate(zip(entries, labelled, strict=True))
    )


def _artifacts(lines: list[Line]) -> tuple[str, ...]:
    inside = {
        line for line in lines if line.fenced and line.text.strip() and line.text.strip()[:3] not in ("```", "~~~")
    }
    pasted = not all(_FILE.fullmatch(line.text.strip()[:300]) for line in inside)
    lines = lines if pasted else [line._replace(fenced=False) if line in inside else line for line in lines]
    paths = tuple(path for line in lines for path in (list(_paths(line, spaces=True)) or _mentioned(line)))
    if not (paths or pasted or re.match(r"\W*(?:$|none\b|n/a\b)", prose(lines), re.I)):
        raise BadInput(f"the Artifacts on line {lines[0].number} name no file. List paths, or remove the section.")
    return paths


def _paths(line: Line, spaces: bool = False) -> Iterator[str]:
    """The paths that open a line. A label may come before them and a description after; a line of prose has none."""
    text = re.sub(r"^\*\*([^*/][^*]*)\*\*", r"\1", sections.unbulleted(line.text))
    if line.fenced or text.startswith("#") or (text not in (".", "./", "*", "**") and _NOTHING.fullmatch(text)):
        return
    label, colon, rest = text.partition(": ")
    if colon and re.fullmatch(r"[\w ]{1,30}", label) and _FILE.fullmatch(rest.split(" ")[0].strip("`,")[:300]):
        text = rest
    named, at = [], 0
    while found := _NAMED.match(text, at):
        named.append(found[1] or found[2] or found[3])
        at = found.end()
    if not named:
        head = re.split(r"\s[-–—(#]|:\s", text)[0]
        named, at = [piece.strip() for piece in head.split(",") if piece.strip()], len(head)
        if text.endswith(":") or not all(_is_path(piece, spaces) for piece in named):
            return
    described = bool(text[at:].strip(" .")) and not re.match(
        r" - | \([^)]*\)?[ .:–—-]*$| \([^)]*\)(?::| [–—-])", text[at:]
    )
    for path in (re.sub(r"(?::|#L)\d+(?:-L?\d+)?$", "", path.strip()).replace("\\", "/") for path in named):
        # "Traffic: 50 a second" and "`allow()` is hot" are prose.
        if path and "://" not in path and (not described or re.search(r"/|\.[A-Za-z]\w*$|file$", path)):
            yield path


def _is_path(words: str, spaces: bool) -> bool:
    *before, last = words.split()
    spaced = len(before) < 3 and " and " not in words and bool(_FILE.fullmatch(last[-200:]))
    return not before or (spaced and (spaces or "/" in before[0]))


def _mentioned(line: Line) -> list[str]:
    """Files named inside a sentence: under Artifacts they are meant, and must not go unread."""
    words = [] if line.fenced else [word.strip("`*,;:()\"'").rstrip(".") for word in line.text.split()]
    return [word for word in words if 4 <= len(word) < 300 and _FILE.fullmatch(word)]


def _checks(lines: list[Line]) -> tuple[OwnerCheck, ...]:
    checks: dict[str, OwnerCheck] = {}
    if fenced := next((line for line in lines if line.fenced), None):
        raise BadInput(f"line {fenced.number}: write each check as a list item, like - tests: `pytest -q`.")
    indented = {line.number for line in lines if line.text.startswith((" ", "\t"))}
    # Line by line, so that no command in a nested list is passed over.
    for item in (line._replace(text=sections.unbulleted(line.text)) for line in lines):
        is_remark = item.number + 1 in indented or item.text.endswith(":") or item.text.startswith("#")
        if _NOTHING.fullmatch(item.text) or (is_remark and "`" not in item.text):
            continue
        found = _CHECK.fullmatch(item.text)
        if not found or not found[3].strip():
            raise BadInput(f"the check on line {item.number} has no command, or several. Write: - tests: `pytest -q`.")
        may_fail = re.compile(r"\(may fail\)", re.I)
        name = "-".join(re.findall(r"\w+", may_fail.sub("", found[1]).lower()))[:60] or f"check-{len(checks) + 1}"
        if name in checks:
            raise BadInput(f'the check on line {item.number} has the name "{name}" again.')
        checks[name] = OwnerCheck(name, found[3].strip(), bool(may_fail.search(found[1] + found[4])))
    return tuple(checks.values())


def _checks_not_run(text: str, checks: list[Line]) -> Iterator[str]:
    """Only what stands under Checks is run. A command under a heading like it was probably meant to be."""
    known = {line.number for line in checks}
    labels = list(_ANY_LABEL.finditer(text))
    number, at = 1, 0
    for label, following in zip_longest(labels, labels[1:]):
        number, at = number + text.count("\n", at, label.start()), label.start()
        words, below = "".join(label.groups("")).strip(), text[label.end() : following.start() if following else None]
        has_commands = re.search("`|~~~", below) or (following and following[0].lstrip().startswith(("- ", "* ")))
        if number not in known and _is_about_checks(words) and (has_commands or re.match(r"(?i)\W*checks?\b", words)):
            yield (
                f'The commands under "{words[:60]}", on line {number} of the brief, were not run as checks. '
                'To run them, list them under "## Checks".'
            )
            return


def _is_about_checks(heading: str) -> bool:
    said = re.findall(r"[a-z]+", heading[:200].lower())
    return any(_LIKE_CHECKS.fullmatch(word) for word in said) or bool(get_close_matches("checks", said, cutoff=0.8))


def _cap(contract: str, noun: str, default: int) -> int:
    plain = re.sub(r"(?<=\d),(?=\d{3})|[*`]", "", contract)
    found = re.search(rf"(?:{noun}) ?[:=] ?(\d{{1,6}})", plain, re.I) or re.search(
        rf"\b(\d{{1,6}}) (?:{noun})", plain, re.I
    )
    if found and not int(found[1]):
        raise BadInput(f'the Output contract says "{found[0]}". A cap must be at least 1.')
    return int(found[1]) if found else default
