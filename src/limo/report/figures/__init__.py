"""The figures that any study can have, and their common style."""
