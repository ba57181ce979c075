"""A panel's decision as a MADR record."""

import json
import re

from tribunal import templating, text
from tribunal.errors import BadInput
from tribunal.protocols.panel.report import PanelView
from tribunal.protocols.panel.summary import Summary
from tribunal.records import decision_record, sections


def write(view: PanelView) -> str:
    if not view.verdict:
        raise BadInput(f'this run has no decision yet. Go on with "tribunal resume {view.run.shown}".')

    def said(pattern: str) -> list[sections.Line]:
        return [line for line in decision_record.section(view.brief.text, pattern) if not line.fenced]

    page = templating.render(
        "templates/adr.md",
        s=Summary(view),
        view=view,
        ledger=view.ledger,
        who=view.who,
        consulted=json.dumps(text.line(", ".join(Summary(view).reviewers)), ensure_ascii=False),
        context=re.split(r"\n\s*\n|\n *(?=[-*] )", sections.prose(said(decision_record.CONTEXT))),
        drivers=[each.text for each in sections.items(said(decision_record.DRIVERS))],
    )
    return re.sub(r"\n{3,}", "\n\n", page).strip() + "\n"
