"""The web inbox, in a real browser."""

import socket
import urllib.error
import urllib.request

import pytest
from browsing import NASTY, PHONE, fits, stays_text
from drafting import FALSE, INFERRED, KEPT, NIGHTLY, inference, text
from refining import refine
from saying import holding, rejects, ships
from scripted_seat import fill

from tribunal.records import retro

pytestmark = pytest.mark.slow
CONFLICT = {"match": "CONFLICT: {P:Bad} {P:five}", "reverify": "KEEP M1 (0.9): Yes."}


def expect(locator):
    from playwright import sync_api

    sync_api.expect.set_options(timeout=30_000)
    return sync_api.expect(locator)


def open_item(page, kind, number=0, words=""):
    page.locator(f".entry[data-kind='{kind}']", has_text=words).nth(number).click()
    page.wait_for_load_state()


def press(page, button, said, words=None):
    if words is not None:
        page.locator("[name=words]").fill(words)
    page.get_by_role("button", name=button).first.click()
    expect(page.locator("form .actions .said")).to_contain_text(said)


def split(lab, **more):
    lab.panel(ann=holding(rejects(**more), "dont"), bob=holding(ships(), "ship"))
    return lab.latest


def by_chat(lab):
    assert lab.panel("--seat", "chat:ChatGPT", "--seat", "chat:Claude").code == 4
    return lab.latest


def overdue(lab, _):
    folder = split(lab)
    (folder / "retro.md").write_text(retro.with_fields(lab.read("retro.md"), {"outcome_due": "2020-01-01"}))


def asked(lab, said="Bad.", question="Is it right?", more=""):
    lab.seat(ann={"r0": rejects(said) + more, **CONFLICT}, bob={"r0": ships(), **CONFLICT})
    return lab.run("ask", question, "limiter.py")


CITATION = 'policy.md:7 "oldest of thirty copies"'
# For each kind of item that takes text: how to make one, its row, its button, and the text that is saved.
KINDS = {
    "prompt": (lambda lab, _: by_chat(lab), "Prompt to paste", "Save the reply", "CLAIM: SAVED"),
    "check": (lambda lab, _: split(lab, check="print('HOLDS')"), "Test", "I found it true", "SAVED"),
    "decision": (lambda lab, _: split(lab), "Your decision", "Do not go ahead", "SAVED"),
    "disagreement": (lambda lab, _: split(lab), "Disagreement", "Clarify", "SAVED"),
    "escalation": (lambda lab, _: asked(lab), "Escalated", "Clarify", "SAVED"),
    "outcome": (overdue, "Outcome", "The verdict held", "SAVED"),
    "citation": (
        lambda _, make: make("draft")(text(NIGHTLY, KEPT, INFERRED), grades=inference()),
        "Expert review",
        "with a citation",
        CITATION,
    ),
    "signature": (lambda _, make: make("draft")(text(NIGHTLY)), "Expert review", "Sign off", "SAVED"),
    "checkpoint": (lambda lab, _: refine(lab), "Text to accept", "Say what to change", "SAVED"),
}


@pytest.mark.parametrize(("make", "kind", "button", "saved"), KINDS.values(), ids=KINDS)
def test_text_stays_with_its_item_when_another_is_saved(lab, browse, serve, request, make, kind, button, saved):
    for _ in range(2):
        make(lab, request.getfixturevalue)
    page = browse(serve())
    addresses = []
    for number, words in enumerate((saved, "THE OTHER")):
        open_item(page, kind, number)
        for box in page.locator("textarea").all():
            box.fill(words if box.get_attribute("name") == "words" else f"Ask about {words}.")
        addresses.append(page.url)
    open_item(page, kind, 0)
    expect(page.locator("[name=words]")).to_have_value(saved)
    page.get_by_role("button", name=button).first.click()
    page.locator("form .said.good").wait_for()

    page.goto(addresses[1])
    assert all("THE OTHER" in box.input_value() for box in page.locator("textarea").all())
    assert page.locator("textarea").count() == 1 + (kind == "Outcome")
    stored = "".join(
        path.read_text() for path in (lab.project / ".tribunal").rglob("*") if path.suffix in (".md", ".jsonl")
    )
    assert saved.split('"')[-2 if '"' in saved else 0] in stored and "THE OTHER" not in stored


def test_a_whole_panel_runs_on_the_page_with_chat_windows_alone(lab, browse, serve):
    page = browse(serve())
    page.get_by_role("link", name="New panel by chat").click()
    page.get_by_label("Your question").fill("Can it ship?")
    page.get_by_label("Files or folders").fill("limitre.py")
    page.get_by_label("whether to go ahead").check()
    press(page, "Start", "does not exist")
    page.get_by_label("Files or folders").fill("limiter.py")
    page.get_by_role("button", name="Start").click()

    def paste(chat, reply, said):
        page.locator("#after").get_by_role("link", name=f"{chat}: paste").click()
        page.get_by_role("button", name="Copy the prompt").click()
        expect(page.locator("#body .said")).to_have_text("Copied.")
        prompt = page.evaluate("navigator.clipboard.readText()")
        press(page, "Save the reply", "That is the prompt", prompt)
        press(page, "Save the reply", said, fill(reply, prompt))
        return prompt

    assert paste("ChatGPT", ships(), "saved") == lab.read("calls/r0-A.prompt.md")
    press(page, "Replace the reply", "replaced", rejects())
    paste("Claude", rejects(), "word for word the reply of ChatGPT")
    press(page, "Save the reply", "The run goes on", rejects("Six get through."))
    paste("ChatGPT", "SAME: {P:sixth} {P:Six get}", "saved")
    paste("Claude", "SAME: {P:sixth} {P:Six get}", "The run goes on")
    expect(page.get_by_label("The verdict")).to_contain_text("Do not go ahead")
    assert lab.read("calls/r0-A.answer.md") == rejects() and lab.run("verify").code == 0
    page.get_by_role("link", name="The full report").click()
    expect(page.locator(".card").first).to_contain_text("LIMIT")


def test_a_wrong_paste_is_doubted_also_at_a_second_try_and_can_be_cleared_on_the_page(lab, browse, serve):
    lab.write("limiter.py", (lab.project / "limiter.py").read_text() + "# \f\x1b\n")
    by_chat(lab)
    page, long = browse(serve()), ships("The limit is five, " + "as it should be, " * 12 + "and no more.")
    open_item(page, "Prompt to paste", words="ChatGPT")
    page.get_by_role("button", name="Copy the prompt").click()
    expect(page.locator("#body .said")).to_have_text("Copied.")
    assert "# \f\x1b" in page.evaluate("navigator.clipboard.readText()")
    press(page, "Save the reply", "saved", long)
    open_item(page, "Prompt to paste", words="Claude")
    press(page, "Save the reply", "no claim and no verdict", "Something went wrong.")
    press(page, "Save the reply", "The run goes on")
    page.locator("#after").get_by_role("link", name="could not be used").click()
    press(page, "Save the reply", "word for word the reply of ChatGPT", long)
    press(page, "Save the reply", "The run goes on", ships())
    for chat in ("ChatGPT", "Claude"):
        page.locator("#after").get_by_role("link", name=f"{chat}: paste").click()
        press(page, "Save the reply", "saved", "NONE")
    page.locator("#after").get_by_role("link", name="an objection?").click()
    expect(page.locator(".document")).to_have_text("Something went wrong.")
    press(page, "It is not an objection", "The verdict is now to go ahead", "I pasted the wrong thing.")


def test_a_choice_does_not_resume_a_run_that_was_not_waiting_for_it(lab, browse, serve):
    asked(lab)
    calls = lab.run("show", "--json").json["calls"]
    assert lab.run("ask", "And now?", "--continue", lab.latest, "--max-calls", calls + 1).code == 3
    page = browse(serve())
    open_item(page, "Escalated")
    press(page, "Keep all", "Recorded")
    assert "goes on" not in page.locator("form").inner_text() and lab.run("show", "--json").json["calls"] == calls + 1


def test_a_disagreement_shows_its_verdict_and_comes_back_without_clarify_after_the_last_round(lab, browse, serve):
    split(lab)
    page = browse(serve())
    open_item(page, "Disagreement")
    expect(page.locator("#body .summary")).to_contain_text("the reviewers disagree")
    press(page, "Clarify", "The run goes on", "Per user.")
    expect(page.locator("#trouble")).to_contain_text("Reload")
    page.reload()
    assert page.get_by_role("button", name="Escalate").is_enabled() and not page.get_by_text("Clarify the").count()


def test_two_tabs_on_one_item_keep_their_own_text(lab, browse, serve):
    split(lab)
    first = browse(serve())
    open_item(first, "Your decision")
    second = first.context.new_page()
    second.goto(first.url)
    second.locator("[name=words]").fill("Mine.")
    press(first, "Go ahead", "recorded", "Theirs.")
    second.reload()
    expect(second.locator("[name=words]")).to_have_value("Mine.")


def test_rows_name_their_run_and_can_be_grouped_and_filtered(lab, browse, serve):
    folder = split(lab)
    asked(lab, NASTY, "<script>window.pwned = 1</script> Is it right?")
    page = browse(address := serve())
    rows = page.locator(".entry")
    assert rows.evaluate_all("rows => rows.map((row) => row.dataset.kind)") == [
        "Escalated",
        "Your decision",
        "Disagreement",
    ]
    assert page.locator("#list h2").all_inner_texts()[1] == "Limiter"
    page.get_by_label("Group by").select_option("kind")
    assert all(words in rows.nth(1).inner_text() for words in ("Limiter", folder.name, f"{folder.name[:10]} ·"))
    page.get_by_label("Filter").fill("LIMITER decision ship")
    assert page.locator("#list h2").all_inner_texts() == ["Your decision"]
    page.get_by_label("Filter").fill("")

    open_item(page, "Escalated")
    assert stays_text(page, page.locator("main")) and "majority" not in page.locator("main").inner_text()
    press(page, "Accept the answer of", "which is listed first")
    assert rows.filter(has_text="Escalated").count() == 0 and "You accepted" in lab.read("report.html")
    page.set_viewport_size(PHONE)
    assert fits(page) and all(url.startswith(address) for url in page.requested)


def test_an_expert_sees_whole_sentences_and_then_the_document_and_its_removals(lab, browse, serve, draft):
    long = "What a relief it is, " + "oh " * 90 + "to the very end!"
    draft(text(NIGHTLY, long, FALSE, KEPT))
    page = browse(serve())
    open_item(page, "Expert review")
    assert page.locator("mark").inner_text() == long and NIGHTLY in page.locator(".document").inner_text()
    press(page, "with a citation", "not in the file", 'policy.md:7 "no such words here"')
    expect(page.locator("[name=words]")).to_have_value('policy.md:7 "no such words here"')
    press(page, "on my own authority", "Accepted")
    page.locator("#after").get_by_role("link", name="Sign off").click()
    expect(page.locator(".document")).to_have_text(f"{NIGHTLY} {long} {KEPT}")
    expect(page.locator("#body")).to_contain_text(f"“{FALSE}” was removed")
    press(page, "Sign off", "Signed", "QA")
    assert "signed by QA" in lab.read("document.md") and lab.run("verify").code == 0


def test_a_check_shows_its_script_then_its_output_and_stays_if_it_crashed(lab, browse, serve):
    folder = split(lab, check="import no_such_module")
    page = browse(serve())
    open_item(page, "Test")
    expect(page.locator("#body pre")).to_have_text("import no_such_module")
    press(page, "Run it in the sandbox", "settled nothing")
    expect(page.locator("#body pre").last).to_contain_text("ModuleNotFoundError")
    assert page.locator(".entry[data-kind=Test]:not(.done)").count() == 1
    press(page, "I found it true", "needs a text")
    press(page, "I found it true", "The verdict is now not to go ahead", "I ran it by hand.")
    assert "I ran it by hand." in (folder / "report.html").read_text()


def test_an_outcome_is_asked_under_its_verdict(lab, browse, serve):
    overdue(lab, None)
    page = browse(serve())
    open_item(page, "Outcome")
    assert "the reviewers disagree" in page.locator("#body .summary").inner_text()
    page.locator("[name=delta]").fill("no change")
    press(page, "The verdict held", "needs its reason", "Nothing broke.")
    expect(page.locator("[name=words]")).to_have_value("Nothing broke.")


def test_a_stale_tab_and_a_double_click_do_nothing_more_and_say_so(lab, browse, serve):
    split(lab, check="print('HOLDS')")
    first = browse(serve())
    open_item(first, "Disagreement")
    second = browse(first.url)
    second.locator("[name=words]").fill("Per user.")
    first.get_by_role("button", name="Escalate").dblclick()
    expect(first.locator("form .actions")).to_contain_text("Nobody was told")
    expect(first.locator("form .actions")).to_contain_text("second click was ignored")
    press(second, "Clarify", "has changed since you opened it")
    assert lab.read("journal.jsonl").count('"kind":"action"') == 1 and "you chose: escalate" in lab.read("report.html")

    second.reload()
    expect(second.locator("[name=words]")).to_have_value("Per user.")


def test_text_for_an_item_that_was_dealt_with_elsewhere_can_still_be_had(lab, browse, serve, draft):
    draft(text(NIGHTLY))
    page = browse(serve())
    open_item(page, "Expert review")
    page.locator("[name=words]").fill("Second")
    assert lab.run("inbox", page.url[-6:], "sign", "First").code == 0
    press(page, "Sign off", "dealt with already")
    page.reload()
    expect(page.get_by_label("What you had typed")).to_have_value("Second")
    assert "signed by First" in lab.read("document.md")


def test_a_damaged_run_and_an_inbox_that_has_ended_get_plain_words(lab, browse, serve):
    folder = split(lab)
    page = browse(serve())
    open_item(page, "Your decision")
    (folder / "journal.jsonl").write_text(lab.read("journal.jsonl").replace("sixth", "seventh"))
    press(page, "Go ahead", "cannot be read, so nothing was done", "It is fine.")
    expect(page.locator("#list")).to_contain_text("This run cannot be read")
    serve.servers[0].terminate()
    serve.servers[0].wait()
    press(page, "Go ahead", "does not answer")
    expect(page.locator("[name=words]")).to_have_value("It is fine.")


def test_a_stopped_run_goes_on_from_the_page(lab, browse, serve):
    lab.panel("--max-calls", "1", ann=ships(), bob=ships())
    page = browse(serve())
    open_item(page, "Stopped")
    press(page, "Go on with the run", "goes on")
    expect(page.get_by_label("The verdict")).to_contain_text("Go ahead")


def test_a_busy_port_is_named(lab):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        assert lab.run("inbox", "--web", "--port", busy.getsockname()[1]).refused("already in use", "--port")


def test_without_the_secret_nothing_is_shown_or_done(lab, serve):
    split(lab)
    address, before = serve(), lab.read("journal.jsonl")
    host, secret = address.removesuffix("/").rsplit("/", 1)
    assert len(secret) >= 32 and secret not in serve() and b"Limiter" in urllib.request.urlopen(address).read()
    for path in ("", "x/", f"{secret[:-1]}/", "x/now", "x/report", "%C3%A9/inbox.js", "x/act", "x/start"):
        body = b"{}" if path.endswith(("act", "start")) else None
        with pytest.raises(urllib.error.HTTPError) as refusal:
            urllib.request.urlopen(urllib.request.Request(f"{host}/{path}", body, {"Content-Type": "application/json"}))
        assert refusal.value.code == 404 and b"address is wrong" in refusal.value.read()
    assert lab.read("journal.jsonl") == before
