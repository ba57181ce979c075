import pytest
from saying import checked, claim, closing


def panel_of_one_group(lab, each, label):
    """Both seats put all the claims in one group."""
    brief = lab.project.joinpath("brief.md").read_text() + f"\n## Output contract\n\nAt most {each} claims.\n"
    group = f"{label}: " + " ".join(f"{{P:Reason {n} of {name}.}}" for n in range(each) for name in ("one", "two"))
    answers = {name: "".join(claim(f"Reason {n} of {name}.") for n in range(each)) for name in ("one", "two")}
    ann, bob = (checked(answer + closing("ship"), "ship", group) for answer in answers.values())
    return lab.panel(brief=brief, ann=ann, bob=bob)


@pytest.mark.parametrize("each", [30, 120])
def test_a_large_group_of_like_claims_keeps_a_few_links_for_each_claim(lab, each):
    done = panel_of_one_group(lab, each, "SAME")
    assert set(done.statuses.values()) == {"agreed-r0"}
    assert sum(len(row["same"]) for row in done.claims.values()) < 10 * 2 * each


def test_every_claim_of_a_large_conflict_is_disputed_with_a_few_links(lab):
    done = panel_of_one_group(lab, 30, "CONFLICT")
    links = [len(row["conflicts"]) for id, row in done.claims.items() if "Q" not in id]
    assert min(links) > 0 and sum(links) < 10 * 60
