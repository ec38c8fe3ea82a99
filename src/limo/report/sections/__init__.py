"""The report's content, a section a file, with no knowledge of any output format."""
