"""A report as a Word file: the draft, with a comment on each claim that needs attention."""
