"""The report and the web inbox, in a real browser."""

import re
import shutil
import socket
from contextlib import ExitStack, contextmanager

import pytest
from drafting import INFERRED, KEPT, NIGHTLY, inference, text
from saying import COMPARISON, claim, closing, holding, rejects, ships

pytestmark = pytest.mark.slow
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
NASTY = (
    "Bad | <script>window.pwned = 1</script> <img src=x onerror='window.pwned = 1'> [go](javascript:alert(1)) "
    "![i](http://127.0.0.1:9/remote.png) `<b>` ${window.pwned = 1} \x1b[31m\x1b]0;title\x07 end."
)


@pytest.fixture
def browse(lab):
    """Called after the run is made, since Playwright holds an event loop of its own."""
    from playwright.sync_api import sync_playwright

    with ExitStack() as stack:

        def browse(path):
            driver, env = stack.enter_context(sync_playwright()), {"PATH": "/usr/bin:/bin", "HOME": str(lab.home)}
            page = driver.chromium.launch(executable_path=CHROMIUM, args=QUIET, env=env).new_page()
            page.set_default_timeout(90_000)
            page.requested = []
            page.on("request", lambda request: page.requested.append(request.url))
            page.goto(path.as_uri())
            return page

        yield browse


@contextmanager
def web_inbox(lab, page):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = lab.spawn("inbox", "--web", "--port", port)
    try:
        assert f"127.0.0.1:{port}" in server.stdout.readline().decode()
        page.goto(f"http://127.0.0.1:{port}")
        yield
    finally:
        server.terminate()
        server.communicate()
    assert all(url.startswith((f"http://127.0.0.1:{port}", "file:", "data:", "blob:")) for url in page.requested)


def stays_text(page, within):
    assert "<script>window.pwned = 1</script>" in within.inner_text() and "\x1b" not in within.inner_text()
    assert within.locator("script, img, a[href^='javascript']").count() == 0
    return page.evaluate("window.pwned") is None


def test_the_report_opens_its_citations_and_block_and_runs_nothing(lab, browse):
    lab.write(
        "limiter.py", (lab.project / "limiter.py").read_text().replace("return False", "return '</pre><img src=x>'")
    )
    ann = claim(NASTY, COMPARISON, severity="blocker") + closing("dont", NASTY.replace("Bad", "No"), counter=NASTY)
    done = lab.panel(ann=holding(ann, "dont"), bob=holding(ships(), "ship", f"ATTACK {{P:Bad}} (0.1): {NASTY}\n"))
    assert done.mode == "human-call"
    page = browse(lab.latest / "report.html")

    assert not page.locator("mark").first.is_visible()
    page.locator(".cite summary").first.focus()
    page.keyboard.press("Enter")
    assert page.locator("mark").first.inner_text() == "if len(recent) > LIMIT:"
    page.locator(".block summary").click()
    assert page.get_by_text("In dispute:").first.is_visible()
    page.locator(".block a").first.click()
    assert page.locator("#r0-A").is_visible()

    assert stays_text(page, page.locator("main")) and len(page.requested) == 1
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_an_escalation_is_resolved_in_the_web_inbox_and_the_journal_shows_it(lab, browse):
    conflict = {"match": "CONFLICT: {P:Bad} {P:five}", "reverify": "KEEP M1 (0.9): Yes."}
    lab.seat(ann={"r0": rejects(NASTY), **conflict}, bob={"r0": ships(), **conflict})
    asked = lab.run("ask", "<script>window.pwned = 1</script> Is it right?", "limiter.py")
    assert "\x1b" not in asked.out + lab.read("answer.md") + lab.read("disagreements.md")
    page = browse(lab.latest / "report.html")
    assert stays_text(page, page.locator("main"))

    with web_inbox(lab, page):
        page.get_by_role("button", name="Escalation:").click()
        page.get_by_text("In dispute:").first.wait_for()
        assert stays_text(page, page.locator(".item"))
        page.get_by_role("button", name="Accept the majority view").click()
        page.locator("#status").wait_for()
        page.locator(".item").wait_for(state="detached")
    assert '"choice":"accept"' in lab.read("journal.jsonl") and lab.run("verify").code == 0


def test_a_drafts_sentence_opens_its_excerpt_and_the_expert_clears_and_signs_it_on_the_web(lab, browse, draft):
    from playwright.sync_api import expect

    draft(text(NIGHTLY, KEPT, INFERRED, "What a relief!", "So few copies!"), grades=inference())
    page = browse(lab.latest / "report.html")
    assert page.locator("mark:visible").count() == 0
    page.locator(".sentence > summary").nth(1).click()
    assert page.locator("mark:visible").all_inner_texts() == [KEPT.rstrip(".")]

    def choose(title, button, said, words=None):
        item = page.locator(".item", has=page.get_by_role("button", name=f"Review: {title}"))
        if not item.get_by_role("button", name=button, exact=True).is_visible():
            item.get_by_role("button", name=f"Review: {title}").click()
        if words:
            item.get_by_role("textbox").fill(words)
        item.get_by_role("button", name=button, exact=True).click()
        expect(page.locator("#status").get_by_role("textbox")).to_have_value(re.compile(said), timeout=60_000)
        return item

    with web_inbox(lab, page):
        choose(INFERRED, "Keep it, with a citation", "not in the file", 'policy.md:7 "no such words here"')
        for choice in (
            (INFERRED, "Keep it, with a citation", "holds", 'policy.md:7 "oldest of thirty copies"'),
            ("What a relief", "Take it out", "Taken out"),
            ("So few", "Keep it, on my own authority", "Accepted"),
            ("Sign off", "Sign off", "Signed", "QA"),
        ):
            assert "Unreviewed" in lab.read("document.md")
            choose(*choice).wait_for(state="detached")
    assert "signed by QA" in lab.read("document.md") and "relief" not in lab.read("document.md")
    assert lab.run("verify").code == 0
