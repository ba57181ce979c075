"""Answers for scripted seats, about the project that conftest.py writes."""

LIMITER = '''"""At most LIMIT attempts in WINDOW seconds."""

LIMIT = 5
WINDOW = 60


def allow(recent):
    if len(recent) > LIMIT:
        return False
    return True
'''
COMPARISON = 'limiter.py:8 "if len(recent) > LIMIT:"'
CONSTANT = 'limiter.py:3 "LIMIT = 5"'
INVENTED = 'limiter.py:8 "with self.lock:"'
CONCEDE_ALL = "{others:CONCEDE @ (0.9): It holds.}\n"
ATTACK_ALL = "{others:ATTACK @ (0.1): It does not follow.}\n"


def claim(text, evidence=CONSTANT, confidence=0.8, severity=None, check=None, **more):
    lines = [f"CLAIM: {text}", f"EVIDENCE: {evidence}", f"CONFIDENCE: {confidence}", f"FALSIFIER: Disprove: {text}"]
    lines += [f"SEVERITY: {severity}"] if severity else []
    lines += [f"CHECK:\n```python\n{check}\n```"] if check else []
    lines += [f"{label.upper().replace('_', ' ')}: {value}" for label, value in more.items()]
    return "\n".join(lines) + "\n\n"


def closing(stance, text=None, q="", **more):
    lines = {"verdict_input": text or f"I say {stance}.", "stance": stance, "counter": "I may be wrong.", **more}
    return "".join(f"{label.upper().replace('_', ' ')}{q}: {value}\n" for label, value in lines.items() if value)


def ships(reason="The limit is five.", **more):
    return claim(reason) + closing("ship", **more)


def holding(first, stance, replies=ATTACK_ALL, **more):
    """A seat that gives the same replies in every later round."""
    return {"r0": first, "r1": replies + closing(stance, **more), "r2": replies + closing(stance, **more)}


def checked(first, stance, fair="", replies=ATTACK_ALL, **more):
    return holding(first, stance, replies, **more) | {"match": fair or "NONE"}


def rejects(reason="It lets a sixth attempt through.", **more):
    return claim(reason, COMPARISON, 0.9, "blocker", **more) + closing("dont")


def accepting(first, stance="dont", **more):
    """A seat that concedes whatever it is shown later."""
    return holding(first, stance, CONCEDE_ALL, **more)
