"""Markdown, LaTeX and HTML for the blocks of a report."""
