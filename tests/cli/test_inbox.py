from saying import holding, rejects, ships

from tribunal.protocols.panel.summary import Summary


def test_a_summary_is_written_for_the_item_that_is_opened_and_not_for_the_list(lab, monkeypatch):
    lab.panel(ann=holding(rejects(), "dont"), bob=holding(ships(), "ship"))
    written, write = [], Summary.markdown
    monkeypatch.setattr(Summary, "markdown", lambda self: written.append(self) or write(self))
    listed = {item["kind"]: item["id"] for item in lab.run("inbox", "--all", "--json").json["items"]}
    assert not written
    assert "# Your decision" in lab.run("inbox", listed["decision"]).out and len(written) == 1
