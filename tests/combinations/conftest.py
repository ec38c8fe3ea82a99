import os
import sys
from unittest.mock import MagicMock

import pytest
from combinations import own

from limo.store.origins import Code
from limo.study.jobs import runner
from limo.training.command import Command


@pytest.fixture(autouse=True)
def in_one_process(monkeypatch):
    """No code changes here, and a command is a call."""
    recorder = MagicMock(**{"return_value.code.return_value": Code({}, [], {}, {})})
    recorder.return_value.watching.return_value.__exit__.return_value = False
    monkeypatch.setattr(runner, "CodeRecorder", recorder)
    monkeypatch.setattr(
        Command, "_run", lambda self, files, _: own.main(*files.values(), **self.params)
    )
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(sys, "path", list(sys.path))
