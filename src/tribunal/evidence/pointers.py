"""Find the pointers in a piece of evidence, each with its quotation."""

import posixpath
import re
from dataclasses import dataclass
from itertools import islice
from urllib.parse import unquote

from tribunal.evidence.quotes import Text, has_words
from tribunal.evidence.tree import PATH_CHARACTERS, Tree
from tribunal.records.citation import Span
from tribunal.text import UNSPACED

_PATH = rf"(?:[A-Za-z]:(?=\\))?(?:[{PATH_CHARACTERS}]|%20){{1,400}}"
_SPAN = r"L?\d{1,9}(?:[ ]?(?:[-–—]|\.\.|to|through)[ ]?L?\d{1,9})?"
# "3, 7-9" goes on; in "3, 5 retries" the 5 is prose.
_RANGE = rf"{_SPAN}(?:(?:,|,?[ ]and)[ ]?{_SPAN}(?!\d|[ ][a-z](?<![ ][oi])))" + "{0,9}"
_MARK = r"[\"“”]"
# By the mark that opens a quotation in another language: the marks that may close it.
_CLOSERS = {pair[0]: pair[1:] for pair in '„“”" «» »«» ‹› ›‹ 「」 『』 ｢｣ 《》 〝〞 ‚‘’ ”” ＂＂'.split()}
_FOREIGN = "|".join(f"{opener}[^{closers}\\n]{{1,400}}[{closers}]" for opener, closers in _CLOSERS.items())
_ANY_QUOTE = rf"\"[^\"\n]{{1,400}}\"|“[^”\n]{{1,400}}”|`[^`\n]{{1,400}}`|'[^'\n]{{1,400}}'|{_FOREIGN}"
_CANDIDATE = re.compile(
    rf"""(?P<url>\b(?!file:)[a-z]{{2,12}}://[^\s)>\]]+)
      | (?P<absent>\bABSENT\b)
      | \b[Ll]ines?\ (?P<lines_before>{_RANGE})\ (?:of|in)\ [`*]{{0,2}}(?P<path_after>{_PATH})
      | (?:file://|(?<![{PATH_CHARACTERS}]))(?P<path>{_PATH})
        (?:::\w+)?
        (?:[`*]{{0,2}}(?:[:：](?P<spaced>\ )?~?(?=L?\d)|\#(?=L\d)|[,:]?\ \(?(?:(?:at|on)\ )?(?:[Ll]ines?\ |(?=L\d)))
           (?P<lines>{_RANGE})(?::\d+)?(?!\w|\.\d))?
    """,
    re.X,
)
_SOUGHT = rf"(?:(?:{_ANY_QUOTE})(?:,?[ ](?:or|and)[ ]|,[ ])?){{1,9}}"
_PLACE = rf"[`*]{{0,2}}({_PATH})(?::({_SPAN}))?[`*]{{0,2}}"
_ABSENT_IN = re.compile(rf"[*`:]{{0,3}} {{1,4}}({_SOUGHT}) (?:anywhere )?(?:in|from) ")
_ABSENT_FROM = re.compile(rf"[*`:]{{0,3}} {{1,4}}(?:(?:in|from) )?{_PLACE}(?:[:,]? ({_SOUGHT}))?")
_NEXT_PLACE = re.compile(rf"(?:,? (?:or|and) |, )?{_PLACE}")
_NOT_OURS = re.compile(r"\b(?:EXTERNAL|ASSUMPTION|SPECULATIVE)\b[^\n;]*$")
_QUOTED_BEFORE = re.compile(r"(?:\"([^\"\n]+)\"|“([^”\n]+)”|`([^`\n]+)`) \(?(?:in|from|at) `?$")
_LINK_WITH_LINE = re.compile(r"[^\[\]\n]{0,80}\]\((?!https?:)[^()\s]{1,400}(?:#L|:)\d[^()\s]{0,20}\)")
_BEFORE_QUOTATION = re.compile(
    r"(?:`|\"(?= [\"“]))?(?:\]\([^()\s]{1,400}\))?[*)\]:,(：，、（–—\s-]{0,12}"
    rf"(?=\\?[\"“]|[{''.join(_CLOSERS)}](?![\s.,;]*$))"
)
_NEXT_POINTER = re.compile(r"\w\.[a-z]{1,5}:\d|\bABSENT\b")
_BEFORE_CODE = re.compile(r"`?[*):,(–—\s-]{0,12}(?=`)")
_FENCED = re.compile(r"^[ \t]*(`{3,}+|~{3,}+)[^\n`]*\n(.*?)(?:^[ \t]*\1|\Z)", re.M | re.S)
_OTHER = re.compile(
    r"``([^\n]{1,2000}?)``|`([^`\n]{1,2000})`|“([^“”]{1,2000})”|\"((?:[^\"\\\n]|\\.){1,2000})\""
    r"|(?<!\w)['‘]([^'’\n]{4,2000})['’](?!\w)|[„«「『]([^“»」』\n]{1,2000})[“»」』]"
)
_HOST = re.compile(
    r"(?:localhost|[\d.]+|[\w.-]+\.(?:com|org|net|io|dev|ai|co|app|edu|gov|local|internal|example))(?:/|$)"
)
_SUFFIXES = """py pyi js jsx mjs ts tsx go rs java kt rb php c h cc cpp hpp cs swift sh sql md rst txt json jsonl yaml
    yml toml ini cfg conf xml html css csv tf proto lock log diff patch vue pdf png""".split()


@dataclass(frozen=True)
class Written:
    """A pointer as the seat wrote it."""

    path: str
    cited: Span | None = None
    quotation: str = ""
    absent: bool = False


def scan(evidence: str, tree: Tree) -> tuple[list[Written], list[str]]:
    """The pointers, and all other quoted, backticked or fenced text."""
    fences = list(_FENCED.finditer(evidence))
    upcoming = iter(fences)
    fence = next(upcoming, None)
    pointers: list[Written] = []
    rest, taken, at = [], 0, 0
    while found := _CANDIDATE.search(evidence, at):
        at = found.end()
        while fence and fence.end() <= found.start():
            fence = next(upcoming, None)
        if found["absent"]:
            new, at = _absences(evidence, at, tree)
        elif found["url"] or not (pointer := _pointer(found, tree)):
            at = found.end("path") if found["path"] else at  # "See lines 3-9 of a.py": the lines are not See's.
            continue
        elif fence and fence.start() < found.start() and pointers and not _files(tree, pointer[0].path):
            continue  # Quoted code or a traceback, which may name any file and fails nothing.
        else:
            new, at = [pointer[0]], pointer[1]
        if new:
            pointers += new
            rest.append(evidence[taken : found.start()])
            # The backtick that closes a pointer stays, to pair with the one that opened it.
            rest.append(" `" if evidence[found.start() : at].count("`") % 2 and not new[0].quotation else " ")
            if new[0].quotation and evidence[found.end() : found.end() + 1] == "`":
                rest.append("`")
            taken = at
    remainder = _FENCED.sub("", "".join(rest) + evidence[taken:])
    others = [_without_heading(fence[2], tree) for fence in fences]
    others += [next(filter(None, found.groups())) for found in _OTHER.finditer(remainder)]
    return pointers, [text for text in dict.fromkeys(others) if re.search(r"\w", text)]


def _pointer(found: re.Match[str], tree: Tree) -> tuple[Written, int] | None:
    evidence, end = found.string, found.end()
    lines = found["lines"] or found["lines_before"]
    gap = _BEFORE_QUOTATION.match(evidence, end)
    code = _BEFORE_CODE.match(evidence, end)
    group = "path" if found["path"] else "path_after"
    before = evidence[max(0, found.start(group) - 300) : found.start(group)]
    after_quote = before.endswith((" in ", " from ", " at ", "`", "(in ")) and _QUOTED_BEFORE.search(before)
    if not (lines or gap or code or after_quote) or _LINK_WITH_LINE.match(evidence, end):
        return None
    path = tree.widen(before, unquote(found[group]).rstrip("."))
    # In Chinese or Japanese, no space stands between a word and the path that follows it.
    path = path if _files(tree, path) else re.sub(rf"^.*[{UNSPACED}](?=[!-~]+$)", "", path)
    if not lines and found[group].endswith("."):
        gap = code = None
    numbers = [int(number) for number in re.findall(r"\d+", lines or "")]
    cited = (min(numbers), max(numbers)) if numbers else None
    files = _files(tree, path)
    # A file that we do not have is an invention, unless the seat said that it is not the project's.
    in_prose = _NOT_OURS.search(before) or (found["spaced"] and not gap)
    if not files and (in_prose or not _looks_like_file(path, tree, bool(cited), bool(gap))):
        return None

    texts = [text for name in files[:20] if (text := tree.text(name))]
    if gap and (quoted := _quotation(evidence, gap.end(), texts, cited)):
        return Written(path, cited, quoted[0] if has_words(quoted[0]) else ""), quoted[1]
    if not cited:
        # Only what it is followed by makes a bare path a pointer, and that text may confirm it but never fail it.
        fenced = _FENCED.search(evidence, code.end(), code.end() + 4000) if code else None
        beside = (_OTHER.match(evidence, code.end()) if code else None) or after_quote
        words = fenced[2] if fenced else next(filter(None, beside.groups())) if beside else ""
        return (Written(path), end) if words and any(text.find(words) for text in texts) else None
    return Written(path, cited), end


def _quotation(evidence: str, at: int, texts: list[Text], cited: Span | None) -> tuple[str, int] | None:
    """The quoted text that starts here, and where it ends. Which mark closes it can take the file to tell."""
    if evidence[at] in _CLOSERS:
        return _foreign_quotation(evidence, at, texts, cited)
    escaped = evidence[at] == "\\"
    start = at + 1 + escaped
    marks = [found.start() for found in islice(re.compile(_MARK).finditer(evidence, start, start + 20_000), 200)]
    for index, end in enumerate(marks):
        body, later = evidence[start : end - escaped], marks[index + 1 :]
        if not later:
            return body, end + 1
        is_escaped = body.endswith("\\") and not any(text.find(body, cited) for text in texts)
        if is_escaped or not body.strip(' "“”') or re.match(r"[\w\"“”{\[<\\/%$#@]", evidence[end + 1]):
            continue
        goes_on = any(text.find(f'{body}"', cited) for text in texts)
        if not goes_on and any(text.find(body, cited) for text in texts):
            return body, end + 1
        # It closes if the marks on each side of it pair up, and the file does not carry on as they do.
        next_pointer = _NEXT_POINTER.search(evidence, end, later[-1])
        paired = sum(not next_pointer or mark < next_pointer.start() for mark in later) % 2 == 0
        paired = paired and len(re.findall(_MARK, re.sub(rf"(?:\\?{_MARK}){{3}}", "", body))) % 2 == 0
        longer = evidence[start : later[0]]
        if paired and _opens(evidence, later[0]) and not (goes_on and any(text.find(longer, cited) for text in texts)):
            return body, end + 1
    # With no closing mark, all the rest of the line was offered as the file's words.
    line_end = evidence.find("\n", start) % (len(evidence) + 1)
    return (evidence[start:line_end], line_end) if evidence[start:line_end].strip() else None


def _foreign_quotation(evidence: str, at: int, texts: list[Text], cited: Span | None) -> tuple[str, int] | None:
    """The file may use the same marks, so it ends at the last closing mark up to which the file still has it."""
    closers = re.compile(f"[{_CLOSERS[evidence[at]]}]").finditer(evidence, at + 1, at + 20_000)
    ends = [found.start() for found in islice(closers, 20)]
    ends = [end for end in ends if evidence[end] != '"'] or ends[-1:]
    if not ends:
        return None
    end = next((end for end in ends[::-1] if any(text.find(evidence[at + 1 : end], cited) for text in texts)), ends[0])
    return evidence[at + 1 : end].strip(), end + 1


def _opens(evidence: str, at: int) -> bool:
    """Whether the mark here starts another quotation, and so the one before it was closed."""
    return evidence[at] == "“" or (
        evidence[at - 1] in " \n([*`" and evidence[at + 1 : at + 2] not in ("", " ", ")", ",", '"')
    )


def _absences(evidence: str, at: int, tree: Tree) -> tuple[list[Written], int]:
    """What follows an ABSENT: `"text" in a.py or b.py`, `a.py "text"`, or a path alone."""

    def written(place: re.Match[str], sought: str | None) -> list[Written]:
        path, numbers = place[1].rstrip(".") or ".", [int(number) for number in re.findall(r"\d+", place[2] or "")]
        exists = tree.under(tree.normal(path) or "..")
        if not (exists or path.endswith("/") or _looks_like_file(path, tree, True, True)):
            return []
        # "ABSENT a.py has no lock" does not say that a.py is missing.
        if (
            not sought
            and exists
            and re.match(r" (?:has|have|lacks|contains|does|for|of|no)\b", evidence[place.end() :][:12])
        ):
            return []
        texts = [text[1:-1] for text in re.findall(_ANY_QUOTE, sought or "")] or [""]
        return [Written(path, (numbers[0], numbers[-1]) if numbers else None, text, True) for text in texts]

    found: list[Written] = []
    if first := _ABSENT_IN.match(evidence, at):
        at = first.end()
        while (
            (place := _NEXT_PLACE.match(evidence, at))
            and not (found and place[2])
            and (more := written(place, first[1]))
        ):
            found, at = found + more, place.end()
    elif (place := _ABSENT_FROM.match(evidence, at)) and (place[3] or not re.search(r" (?:in|from) ", place[0])):
        found, at = written(place, place[3]), place.end()
    return found, at


def _files(tree: Tree, named: str) -> list[str]:
    path = tree.normal(named)
    return tree.find(path) + tree.before(path) if path else []


def _looks_like_file(path: str, tree: Tree, has_line: bool, has_quotation: bool) -> bool:
    """For a name that no frozen file has: an invented file, or a host, a time or a word of prose?"""
    if (_HOST.match(path) and not path.startswith(".")) or not re.search(r"[^\W\d]", path):
        return False
    suffix = posixpath.splitext(path)[1][1:].lower()
    if suffix in _SUFFIXES or suffix in tree.suffixes:
        return has_line or (has_quotation and not re.fullmatch(r"[A-Z]\w+\.js", path))
    if tree.normal(path) is None:
        return has_line or has_quotation
    named_like_one = bool(suffix) or re.fullmatch(r"[A-Z]\w+file|README|LICENSE|\.\w+", path) is not None
    return has_line and ("/" in path or (named_like_one and has_quotation))


def _without_heading(code: str, tree: Tree) -> str:
    """A fence may open with a comment that says where its lines are from."""
    first, _, rest = code.partition("\n")
    is_heading = any(found["lines"] and _files(tree, found["path"]) for found in _CANDIDATE.finditer(first[:500]))
    return rest if is_heading else code
