"""A scripted command seat for the review section: `review_seat.py LOG SECONDS FINDINGS`. It is not a model."""

import os
import re
import sys
import time
from collections import defaultdict

FINDING = """CLAIM: Point {n}: double{n} triples.
EVIDENCE: sums.py:{n} "double{n} = lambda x: 3 * x"
CONFIDENCE: 0.9
FALSIFIER: It gives 2 for 1.
SEVERITY: major
CHECK:
```python
import sums, time
time.sleep(1)
print("REFUTED" if sums.double{n}(1) == 2 else "HOLDS")
```
FIX: sums.py
```
<<<<<<< SEARCH
double{n} = lambda x: 3 * x
=======
double{n} = lambda x: 2 * x
>>>>>>> REPLACE
```

"""
CLOSING = "UNREAD: none\nVERDICT INPUT: Hold it.\nCOUNTER: Tripling may be meant.\nSTANCE: dont"


def main(log: str, seconds: str, findings: str) -> None:
    began, prompt = time.monotonic(), sys.stdin.read()
    if os.environ["TRIBUNAL_STEP"] == "r0":
        print(*(FINDING.format(n=n) for n in range(1, int(findings) + 1)), CLOSING, sep="")
    else:
        points = defaultdict(list)
        for id, number in re.findall(r"(?m)^\[(P\d+)\] CLAIM: Point (\d+)", prompt):
            points[number].append(id)
        for ids in points.values():
            print("SAME:", *ids, "\nFAIR:", *ids)
    time.sleep(float(seconds))
    with open(log, "a") as file:
        print(began, time.monotonic(), len(prompt.encode()), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
