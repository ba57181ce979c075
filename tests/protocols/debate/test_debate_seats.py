import pytest
import vendors
from debating import debate, script
from mock_api import Turn
from vendors import sealed_off  # noqa: F401


def seat(lab, name, **more):
    return lab.script(name, script()) | more


@pytest.mark.parametrize("evaluator", ["ann", "bob"])
def test_the_evaluator_is_neither_debater(lab, evaluator):
    assert debate(lab, "--seat", "ann", "--seat", "bob", "--seat", evaluator).refused("Evaluator", "same model")


def test_the_director_takes_no_part_in_the_debate(lab):
    seats = [word for name in ("ann", "bob", "cy", "ann") for word in ("--seat", name)]
    assert debate(lab, *seats).refused("Director", "same model")


def test_with_two_seats_the_refusal_shows_the_line_that_adds_an_evaluator(lab):
    lab.seat(ann="", bob="")
    assert debate(lab, steps=False).refused("evaluator: {")


def test_three_models_of_two_families_are_low_diversity(lab):
    lab.configure({name: seat(lab, name, family=name[0], model=name) for name in ("a1", "b1", "a2")})
    assert debate(lab, steps=False).json["diversity"] == "low" and "Diversity: low" in lab.read("report.md")
    assert debate(lab, "--preset", "board", steps=False).refused("three families", "--diversity low")


def test_seats_named_for_roles_take_them(lab):
    lab.configure({name: seat(lab, name) for name in ("director", "evaluator", "ann", "bob")})
    roles = debate(lab, steps=False).json["roles"]
    assert roles == {"director": "director", "advocate": "ann", "opposition": "bob", "evaluator": "evaluator"}
    assert [call["step"] for call in lab.calls("evaluator")] == ["d1-score"]


def test_two_clis_find_their_evaluator_in_another_model(lab):
    for program in ("claude", "codex"):
        (lab.folder / "bin" / program).touch(mode=0o755)
    seats = lab.run("debate", "Expand.", "--dry-run", "--json").json["seats"]
    assert [each["name"] for each in seats] == ["claude:opus", "codex", "claude:sonnet"]


def test_an_evaluator_served_by_a_debaters_model_bars_a_favourable_recommendation(lab, mock):
    def serve(*steps):
        answers = [script()[step] for step in steps]
        choice = lambda: {"message": {"content": answers.pop(0)}, "finish_reason": "stop"}  # noqa: E731
        return mock(lambda _: Turn(body={"model": "one", "choices": [choice()]})).url

    urls = {"ann": serve("d1-t1-defence", "d1-t2-defence"), "cy": serve("frame", "d1-score", "synthesis")}
    ann, cy = ({"url": f"{url}/v1", "model": name, "family": name, "schema": False} for name, url in urls.items())
    lab.configure({"ann": ann, "bob": seat(lab, "bob"), "cy": cy})
    done = debate(lab, steps=False)
    assert done.json["recommendation"] == "undecided" and "one model" in done.json["bars"][0]


def test_the_report_says_when_no_debater_could_search(lab):
    assert debate(lab, "--web-search").json["searched"] == [] and "no debater has it" in lab.read("report.md")


@pytest.mark.vendor
@pytest.mark.usefixtures("sealed_off")
@pytest.mark.parametrize("on", [True, False])
def test_claude_and_codex_offer_their_search_tool_only_when_it_is_on(lab, mock, on):
    def respond(request):
        turn = 2 if "in turn 2 of" in request.text else 1
        steps = {
            "You are the Advocate": f"d1-t{turn}-defence",
            "You are the Opposition": f"d1-t{turn}-challenge",
            "You are the Evaluator": "d1-score",
            "Write its synthesis": "synthesis",
        }
        return script()[next((step for sign, step in steps.items() if sign in request.text), "frame")]

    def searches(request):
        return any(
            tool.get("name") == "WebSearch" or tool.get("type") == "web_search" for tool in request.body["tools"]
        )

    servers = {name: mock(respond) for name in ("claude", "codex")}
    lab.configure({name: vendors.settings(name, server.url, lab.home) for name, server in servers.items()})
    stopped = debate(lab, "--web-search" if on else "--no-web-search", "--max-calls", 3, steps=False)
    done = lab.run("resume", "--json")
    assert (stopped.code, done.json["recommendation"]) == (3, "proceed"), done.err
    assert done.json["searched"] == (["claude:opus", "codex"] if on else [])
    assert [searches(request) for request in servers["codex"].requests] == [on, on]
    # The same CLI frames, scores and sums up, and never with search.
    assert [searches(request) for request in servers["claude"].requests] == [False, on, on, False, False]
