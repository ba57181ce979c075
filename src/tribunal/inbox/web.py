"""The inbox as a page, on loopback."""

import os
from collections.abc import Callable
from pathlib import Path

os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"

import gradio as gr

from tribunal import templating, text
from tribunal.errors import TribunalError
from tribunal.inbox import acting, items
from tribunal.inbox.items import NEEDS_TEXT
from tribunal.protocols.items import Item

_CSS = """
.disagreement { border: 1px solid #c62f25 !important; }
.disagreement > button { color: #c62f25; font-weight: 600; }
.item table { width: 100%; margin-bottom: 1em; }
.item caption { text-align: left; font-weight: 600; }
.item th, .item td { text-align: left; }
.item pre { white-space: pre-wrap; max-height: 24em; overflow-y: auto; }
footer { display: none !important; }
"""


def serve(where: Path | None, config: Path | None, port: int | None, say: Callable[[str], None]) -> None:
    with gr.Blocks(title="Tribunal inbox", analytics_enabled=False) as page:
        gr.Markdown("# Inbox")
        # A text box, since toasts and Markdown would render what a seat wrote.
        status = gr.Textbox(label="Last action", interactive=False, visible=False, elem_id="status")
        changes = gr.State(0)

        @gr.render(triggers=[page.load, changes.change])  # type: ignore[untyped-decorator]
        def listing() -> None:
            found, unreadable = items.gather(where)
            waiting = [item for item in found if item.waiting]
            for item in waiting:
                _panel(item, where, config, status, changes)
            for line in unreadable or ([] if waiting else ["Nothing waits for you."]):
                gr.Textbox(text.line(line), show_label=False, interactive=False)

    theme = gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"])
    _, url, _ = page.launch(
        server_name="127.0.0.1",
        server_port=port,
        share=False,
        quiet=True,
        prevent_thread_lock=True,
        ssr_mode=False,
        theme=theme,
        css=_CSS,
    )
    say(url)
    page.block_thread()


def _panel(item: Item, where: Path | None, config: Path | None, status: gr.Textbox, changes: gr.State) -> None:
    label = f"{item.kind.capitalize()}: {text.line(item.title)[:200]}"
    with gr.Accordion(label, open=False, elem_classes=["item", *(["disagreement"] if item.block else [])]):
        gr.HTML(templating.render("templates/html/item.html", item=item), js_on_load=None)
        hint = next((NEEDS_TEXT[choice] for choice in item.choices if choice in NEEDS_TEXT), None)
        words = gr.Textbox(label=hint, lines=2, visible=hint is not None)
        delta = gr.Textbox(
            label='One change to how you write briefs, or "no change" and why', visible=item.kind == "outcome"
        )
        with gr.Row():
            for choice, meaning in item.choices.items():

                def choose(said: str, change: str, count: int, choice: str = choice) -> tuple[gr.Textbox, int]:
                    try:
                        # Found again, since the page may be older than what someone else has done.
                        done, count = acting.act(items.find(where, item.id), choice, said, change, config), count + 1
                    except (TribunalError, OSError) as error:
                        done = str(error)
                    return gr.Textbox(text.line(done), visible=True), count

                gr.Button(meaning).click(choose, [words, delta, changes], [status, changes], api_visibility="private")
