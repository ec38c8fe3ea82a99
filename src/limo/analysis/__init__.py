"""Ranks, significance tests and checks of the theory: tables in, tables out."""
