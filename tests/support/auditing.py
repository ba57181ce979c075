"""What scripted seats say in an audit, and a run of one."""

QUERY = "How long are backups kept?"
POLICY = "Updated: 2026-03-02\nBackups run every night.\nBackups are kept for 30 days.\n"
GOOD, BAD = "Backups are kept for 30 days.", "Backups are kept for 90 days."
END = "END OF REPLY\n"
BACKED = f'CLAIM: "{GOOD}"\nSOURCE: policy.md:3 "kept for 30 days"\n'
TRACE = 'ORIGIN: "the invoice of March was never paid"\n'


def draft(text):
    return f"ANSWER:\n{text}\nCOULD BE WRONG: old policy\nCOULD BE WRONG: exceptions\nCOULD BE WRONG: misread\n{END}"


def finding(span, tag="HALLUCINATION", law=8, more=""):
    return f'TAG: {tag}\nLAW: {law}\nSPAN: "{span}"\nWHY: The policy does not say so.\n{more}\n'


def found(*findings, before=""):
    return before + ("".join(findings) or "FINDINGS: none\n") + END


def entry(id, tag="HALLUCINATION"):
    return f'ENTRY: {id}\nTAG: {tag}\nCHANGE: Corrected.\nWHY: It was wrong.\nSOURCE: policy.md:3 "30 days"\n\n'


def rebuilt(text, *entries):
    return (f"FINAL TEXT:\n{text}\n\n" if text else "") + "".join(entries) + END


def seat(lab, drafts, audits, reconstruction="never asked"):
    lab.write("policy.md", POLICY)
    lab.write("origin.md", "The supplier says that the invoice of March was never paid.\n")
    drafts = [draft(text) if isinstance(text, str) else text for text in drafts]
    lab.seat(solver={"solve": drafts, "reconstruct": reconstruction}, auditor={"audit": audits})


def audit(lab, drafts, audits, reconstruction="never asked", *args, query=QUERY):
    """Whatever else a test is about, the run that it makes must verify."""
    seat(lab, drafts, audits, reconstruction)
    done = lab.run("audit", query, "policy.md", "--json", *args)
    verified = lab.run("verify")
    assert verified.code == 0, done.err + verified.out + verified.err
    return done


def ended(done):
    assert done.json["state"] == "done", done.err
    return done.code, done.json["verdict"], done.json["stop_rule"], done.json["iterations"]
