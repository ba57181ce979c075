"""Take out of a reply what is not the answer: terminal escapes, marker lines and the model's reasoning."""

import re
from collections.abc import Iterator

_MARKER = re.compile(r"(?m)^[#* ]{0,6}(?:BEGIN|END) ANSWER[* ]{0,4}$")
_ESCAPE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_NAMES = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|reflection|scratchpad|analysis|inner_monologue)"
_QUOTED = re.compile(
    r"""^[ \t]*```[^`\n]*\n(?:(?![ \t]*```).*\n)*+[ \t]*```|(?<!\\)"(?:[^"\\\n]|\\.){0,20000}+"|`[^`\n]*+`""", re.M
)
_FORM = re.compile(r"^\W{0,8}(?:VERDICT INPUT|STANCE)\b", re.M)
_IN_A_FIELD = re.compile(r"\W{0,8}[A-Z]{3,}[A-Z \d]{0,12}\W{0,3}:")


def clean(answer: str) -> str:
    """The answer without what a terminal or a reasoning model wraps around it, or the marker lines that we ask for."""
    text = _ESCAPE.sub("", answer).lstrip("\ufeff").replace("\r\n", "\n")
    return _MARKER.sub("", _without_reasoning(text if "\n" in text else text.replace("\r", "\n")))


_TAG = re.compile(
    rf"""(?P<opens>(?:<{_NAMES}(?:\ [^<>\n]{{0,80}})?>|\[THINK\]|◁think▷|<\|begin_of_thought\|>|<\|START_THINKING\|>
        |<\|channel\|>analysis|<\|channel>thought|^Thinking\.\.\.$))
      | </{_NAMES}\ ?> | \[/THINK\] | ◁/think▷ | <\|end_of_thought\|> | <\|END_THINKING\|> | <channel\|>
      | <\|channel\|>final(?:<\|message\|>)? | assistantfinal | ^\.\.\.done\ thinking\.$""",
    re.I | re.M | re.X,
)


def _without_reasoning(text: str) -> str:
    """All before a closing tag is reasoning if nothing opened it, and all after an opening tag if nothing closes it."""
    kept: list[str] = []
    at, inside = 0, False
    for tag in _tags(text):
        if not tag["opens"]:
            kept, at, inside = kept if inside else [], tag.end(), False
        elif not inside and _FORM.search(text, at, tag.start()):
            break  # Nobody reasons after answering. These are more words of the answer's.
        elif not inside:
            kept.append(text[at : tag.start()])
            inside = True
    if not inside:
        return "".join([*kept, text[at:]])
    # A stray quotation mark or fence in the reasoning can make its closing tag look quoted.
    last = max((tag.end() for tag in _TAG.finditer(text, at) if not tag["opens"]), default=len(text))
    return "".join([*kept, text[last:]])


def _tags(text: str) -> Iterator[re.Match[str]]:
    """Not those that the answer quotes or mentions: it may be a review of code that handles them."""
    quotations = _QUOTED.finditer(text)
    quoted: re.Match[str] | None = None
    for tag in _TAG.finditer(text):
        while (not quoted or quoted.end() <= tag.start()) and (following := next(quotations, None)):
            quoted = following
        before = text[max(0, tag.start() - 2000) : tag.start()].rpartition("\n")[2]
        after = text[tag.end() : tag.end() + 2]
        in_a_sentence = re.search(r"[a-z] $", before[-2:]) and re.match(r"[ ,][ a-z]|\.", after)
        in_a_field = _IN_A_FIELD.match(before) and re.match(r"[ ,.;:']", after)
        is_mention = before.strip() if tag["opens"] else in_a_sentence or in_a_field
        if not is_mention and not (quoted and quoted.start() < tag.start() < quoted.end()):
            yield tag
