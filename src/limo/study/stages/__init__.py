"""One module for each stage, with a function `run(task)`.

A stage imports only what it needs: what it loads is both its start-up time and its rerun trigger.
"""
