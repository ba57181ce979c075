import pytest
from saying import claim, closing


def panel_of_like_claims(lab, each):
    """Both seats put all the claims in one group."""
    brief = lab.project.joinpath("brief.md").read_text() + f"\n## Output contract\n\nAt most {each} claims.\n"
    group = "SAME: " + " ".join(f"{{P:Reason {n} of {name}.}}" for n in range(each) for name in ("one", "two"))
    answers = {name: "".join(claim(f"Reason {n} of {name}.") for n in range(each)) for name in ("one", "two")}
    ann, bob = ({"r0": answer + closing("ship"), "match": group} for answer in answers.values())
    return lab.panel(brief=brief, ann=ann, bob=bob)


@pytest.mark.parametrize("each", [30, 120])
def test_a_large_group_of_like_claims_keeps_a_few_links_for_each_claim(lab, each):
    done = panel_of_like_claims(lab, each)
    assert set(done.statuses.values()) == {"agreed-r0"}
    assert sum(len(row["same"]) for row in done.claims.values()) < 10 * 2 * each
