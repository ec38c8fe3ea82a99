"""Notes the code that a job loads, from Python's audit events."""

import os
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from limo.store.origins import Code, UserModule
from limo.study.jobs import LOADED_AT_START
from limo.study.jobs.identity.code import NOT_FOUND, PACKAGE, code_hash
from limo.study.jobs.identity.modules import (
    can_change_result,
    find_module,
    is_users,
    package_versions,
    search_path,
)
from limo.study.jobs.identity.surroundings import Surroundings
from limo.study.jobs.tasks import Task, UserCode
from limo.training.estimators import locate

# These shape messages, refusals, files and the order of jobs, never a number. A download's settings
# hold its checksum.
NO_EFFECT = re.compile(
    r"(cli|study/jobs)/.*|.*\.pyi|(?!paper).*__(init|main)__\.py|datasets/manifest\.csv|"
    r"(_memory|_names|_files|_deferred|store/(.*hashes|origins|written)|models/advice|"
    r"training/parameters|study/(paths|outside/watched))\.py"
)
_NUMBA_CACHE = (".nbi", ".nbc")
_SYSTEM_FOLDERS = re.compile(
    r"/(dev|etc|proc|run|sys|s?bin|usr/(s?bin|lib|share)|.*/python\d+\.zip)/"
)
_STARTS_PROCESS = {"subprocess.Popen", "os.system", "os.posix_spawn", "os.fork", "os.spawn"}
_LISTS = {"os.listdir", "os.scandir"}
_EVENTS = {"open", "import", "sqlite3.connect", "limo.stat", *_LISTS, *_STARTS_PROCESS}
# A job has thousands of modules.
_as_path = cache(Path)


def _module_files() -> dict[Path, str]:
    """The name of each loaded module, by its file."""
    files = {
        name: getattr(item, "__dict__", {}).get("__file__")
        for name, item in sys.modules.copy().items()
    }
    return {_as_path(file): name for name, file in files.items() if isinstance(file, str)}


@cache
def _resolved(name: str) -> Path:
    return Path(name).resolve()


def _audited(function: Callable[..., Any]) -> Callable[..., Any]:
    """Python has no event for a look at whether a file exists."""

    def audited(path: Any, *arguments: Any, **keywords: Any) -> Any:
        sys.audit("limo.stat", path)
        return function(path, *arguments, **keywords)

    return audited


class CodeRecorder:
    """Watches limo's own files, and all the user's if `task` runs any."""

    def __init__(self, task: Task) -> None:
        self._task, user_code = task, task.user_code
        self._surroundings = Surroundings(task) if user_code else None
        #: The content of each module when it was first opened.
        self._modules: dict[Path, bytes] = {}
        self._imported: set[str] = set()
        self._is_watching, self._thread = False, threading.local()
        references = user_code.references if user_code else []
        self._named_packages = {re.split("[.:]", name)[0] for name in references}

    def _is_users(self, file: Path) -> bool:
        if self._surroundings is None or file.is_relative_to(PACKAGE):
            return False
        return not _SYSTEM_FOLDERS.match(f"{file}/") and is_users(file, self._named_packages)

    def _note_module(self, file: Path) -> None:
        if file not in self._modules and file.is_file():
            self._modules[file] = file.read_bytes()

    def _own_modules(self) -> list[Path]:
        return [f for f in self._modules if is_users(f, ()) and not f.is_relative_to(PACKAGE)]

    def _is_asked_by_user(self) -> bool:
        """Whether the user's code is behind the present call, and not just through an import."""
        for frame, _ in traceback.walk_stack(None):
            if (name := frame.f_code.co_filename).startswith("<frozen importlib"):
                return False
            if (file := _resolved(name)) in self._modules and not file.is_relative_to(PACKAGE):
                return True
        return False

    def _on_read(self, file: Path) -> None:
        if file.suffix == ".pyc":
            with suppress(ValueError):
                source = Path(source_from_cache(str(file))).resolve()
                if source.is_relative_to(PACKAGE):
                    self._note_module(source)
                elif self._is_users(source):
                    # Python takes bytecode for current if size and date in seconds are unchanged.
                    raise FileNotFoundError(file)
            return
        real = file.resolve()
        if file.suffix in _NUMBA_CACHE:
            # Numba's cache misses an edit to a constant or a function that a kernel imports.
            own = {module.stem for module in self._modules if not module.is_relative_to(PACKAGE)}
            if file.suffix == ".nbi" and file.name.partition(".")[0] in own:
                raise FileNotFoundError(file)
        elif real.is_relative_to(PACKAGE):
            self._note_module(real)
        elif self._surroundings and self._is_users(real) and self._surroundings.is_input(file):
            if file.suffix == ".py":
                self._note_module(real)
            else:
                self._surroundings.note(file, was_read=True)

    def _follow(self, event: str, subject: Any, details: tuple[Any, ...]) -> None:
        surroundings = self._surroundings
        # multiprocessing and joblib import such a module to start a worker.
        starts_worker = event == "import" and ".popen_" in subject
        if starts_worker or event in _STARTS_PROCESS:
            if surroundings and (starts_worker or self._is_asked_by_user()):
                surroundings.note_program(self._own_modules())
        elif event == "import":
            if surroundings and self._is_asked_by_user():
                self._imported.add(subject)
        elif not isinstance(subject, int):
            file = Path(os.fsdecode(subject or ".")).absolute()
            if event == "sqlite3.connect":
                file = Path(re.sub(r"^.*file:|\?.*", "", str(file))).absolute()
            if event == "open" and not details[1] & (os.O_WRONLY | os.O_CREAT):
                self._on_read(file)
            elif surroundings and event == "open":
                surroundings.written.add(file)
            elif surroundings and self._is_users(file.resolve()) and self._is_asked_by_user():
                surroundings.note(file, was_listed=event in _LISTS)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not self._is_watching or getattr(self._thread, "busy", False):
            return
        # Looking at a file opens files too.
        self._thread.busy = True
        try:
            self._follow(event, arguments[0] if arguments else None, arguments[1:])
        finally:
            self._thread.busy = False

    @contextmanager
    def watching(self) -> Iterator[None]:
        for file in _module_files():
            if file.is_relative_to(PACKAGE):
                self._note_module(file)
        sys.addaudithook(self._on_event)
        with ExitStack() as stack:
            if self._surroundings:
                stack.callback(self._surroundings.note_products)
                for name in ("stat", "lstat", "access"):
                    stack.callback(setattr, os, name, getattr(os, name))
                    setattr(os, name, _audited(getattr(os, name)))
            self._is_watching = True
            stack.callback(setattr, self, "_is_watching", False)
            yield

    def _user_modules(self, user_code: UserCode, names: dict[Path, str]) -> Iterator[UserModule]:
        folders, home = search_path(user_code), user_code.folder.resolve()
        # As the config names them: one may be a link, which can later point elsewhere.
        named = [locate(reference, user_code.folder)[0] for reference in user_code.references]
        for file, content in sorted(self._modules.items()):
            if file.is_relative_to(PACKAGE):
                continue
            links = {path for path in named if path and path.resolve() == file}
            name = names.get(file, file.stem)
            module = name if find_module(name, folders) == file else None
            if links:
                paths = sorted(os.path.relpath(path, user_code.folder) for path in links)
            elif module:
                paths = [str(file.relative_to(home))] if file.is_relative_to(home) else []
            else:
                paths = [os.path.relpath(file, home), str(file)]
            yield UserModule(code_hash(file, content), module, paths)
        for name in sorted(self._imported - sys.modules.keys()):
            if find_module(name, folders) is None:
                yield UserModule(NOT_FOUND, name, [])

    def code(self) -> Code:
        """All that was loaded and opened so far."""
        loaded = {
            file: name for file, name in _module_files().items() if name not in LOADED_AT_START
        }
        code = Code()
        if (user_code := self._task.user_code) and self._surroundings:
            loaded = {file.resolve(): name for file, name in loaded.items()}
            for file in loaded:
                # A compiled module is loaded without an event for its file.
                if file.suffix in (".so", ".pyd") and self._is_users(file):
                    self._note_module(file)
            user = list(self._user_modules(user_code, loaded))
            code = replace(self._surroundings.code(self._own_modules()), user=user)
        for file, content in sorted(self._modules.items()):
            name = file.is_relative_to(PACKAGE) and file.relative_to(PACKAGE).as_posix()
            if name and not NO_EFFECT.fullmatch(name):
                code.limo[name] = code_hash(file, content)
        versions = package_versions(file for file in loaded if not file.is_relative_to(PACKAGE))
        used = {name: at for name, at in versions.items() if can_change_result(name, self._task)}
        return replace(code, packages=used)
