"""Briefs, citations, results and retros: their types and readers, with no I/O."""
