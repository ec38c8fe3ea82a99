"""The sections of a report: what one declares (`unit`), and which there are (`registry`).

The Snakefile imports these and every section's declaration, so they name their functions and
import none of them.
"""
