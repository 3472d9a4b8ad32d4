"""What the pages share: the summary of rated boards, charts, templates and styles."""
