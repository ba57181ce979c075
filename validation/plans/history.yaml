title: Would a panel have caught regressions that maintainers merged?
suite: history
items: ../history/items.jsonl
seats: [instance-1, instance-2]
judge: instance-3
temperature: null
gates:
  - {arm: checks, metric: named, over: plain, above: 0}
  - {arm: checks, metric: false_blockers, at_most: 0.1}
  - {arm: checks, metric: preferred, at_least: 0.5}
deviations:
  - The seats, the plain reviewer and the judge are instances of one frontier model, which may have seen these projects and their fixes in training.
  - Every instance had a shell and could run the project's code, which a vendor's CLI in its read-only mode may not allow. Only the panel's tests were also run by Tribunal.
  - Each role had instances of its own, and one instance answered several prompts in turn, so it could remember the earlier ones.
# Each regression of over 300 lines; seven others, by turns from each project, in the order of their ids; and for each, the
# control of its project that is nearest in size.
only:
  - attrs-1e07f46897
  - attrs-e048efcb39
  - markdown-370e17b392
  - markdown-49249b3fb6
  - markdown-59406c41e7
  - markdown-a884a99173
  - markdown-c0f6e5a31e
  - markdown-ce04b81f4e
  - marshmallow-06aea4aa3d
  - marshmallow-70d95e1c44
  - packaging-00b7e75857
  - packaging-06892c86b0
  - packaging-2e5593c128
  - packaging-48a8a06980
  - packaging-7bfacde289
  - packaging-f2bbd4f578
  - sqlparse-1a3bfbd50b
  - sqlparse-bf74d8bc2c
  - werkzeug-07c27a803b
  - werkzeug-13e842872e
  - werkzeug-87568c058e
  - werkzeug-9e7274cfc2
  - werkzeug-be78c3ff24
  - werkzeug-f970c380b9
