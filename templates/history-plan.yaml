title: What would Tribunal have caught in {{ project }}?
suite: history
items: items.jsonl
# The first seat also gives the plain review. The judge must be of another family, unless your config has one_family.
seats: {{ (seats * 2)[:2] | tojson }}
judge: {{ seats[:3][-1] | tojson }}
gates:
  - {arm: checks, metric: named, over: plain, above: 0}
  - {arm: checks, metric: false_blockers, at_most: 0.1}
