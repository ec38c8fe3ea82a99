"""One module for each rule of the workflow, with a function `run(job)`.

A stage imports only what it needs: its imports are both its start-up time and its rerun trigger.
"""
