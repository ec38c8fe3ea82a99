"""The tables, figures and pages of a study, made from the files in its report folder."""
