"""What made a result, and whether that is still what the study asks for.

A result is up to date if its settings, the contents of its inputs and the code that ran all have
the hashes that its `Origin` notes. File dates play no part.
"""
