"""A study on a project's own past: the regressions that it merged, and what each kind of review says of them."""
