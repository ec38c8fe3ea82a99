"""Ranks and significance tests: tables in, tables out."""
