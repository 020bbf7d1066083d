"""Tells the host of the user's files that the loaded code depends on, each as it was when it was read."""

import os
import re
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib.machinery import SourceFileLoader
from types import FrameType
from typing import Any

from ..link.channel import Channel
from ..protocol import FILES, FilesNews, FilesNewsRead
from ..user_code import is_installed, is_user_file
from .audit import observe

_NOT_THE_USERS = re.compile(r"^/(proc|dev|sys|etc|private/etc)/|[\\/](\.cache|__pycache__|Library/Caches)[\\/]")
_NO_FOLDER_DESCRIPTOR = (-1, None)


class Dependencies:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._project = os.getcwd()
        self._read: set[str] = set()
        self._written: set[str] = set()
        self._is_loading = False

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Once per process. Whatever is read meanwhile counts. Afterwards, only what an import reads does."""
        self._hook_imports()
        self._hook_files()
        self._is_loading = True
        try:
            yield
        finally:
            self._is_loading = False

    def _hook_imports(self) -> None:
        path_stats = SourceFileLoader.path_stats

        def stats_for_bytecode(loader: SourceFileLoader, path: str) -> Any:
            if not is_user_file(path):
                return path_stats(loader, path)
            self._note_read(os.path.abspath(path))
            # Python takes a .pyc for current if the source has the same size and second. This makes it use none.
            raise OSError

        SourceFileLoader.path_stats = stats_for_bytecode  # type: ignore[method-assign, assignment]

    def _hook_files(self) -> None:
        observers: dict[str, Callable[..., None]] = {
            "open": self._on_open,
            "os.rename": self._on_rename,
            "os.remove": self._on_write,
            "os.truncate": lambda file, _length: self._on_write(file),
            "os.utime": lambda file, _times, _ns, folder: self._on_write(file, folder),
            "sqlite3.connect": self._on_write,
        }

        def audit(event: str, arguments: tuple[Any, ...]) -> None:
            # An error here would fail the user's call. A descriptor in place of a path raises one.
            with suppress(Exception):
                observers[event](*arguments)

        observe(observers, audit)

    def _on_open(self, file: Any, _mode: object, flags: int) -> None:
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._on_write(file)
        elif self._is_loading or _is_in_module_body():
            path = _path_of(file)
            # The project itself may lie in such a folder.
            rest = path.replace(self._project + os.sep, "./", 1) if path.startswith(self._project + os.sep) else path
            if is_user_file(path) or not (_NOT_THE_USERS.search(rest) or is_installed(path)):
                self._note_read(path)

    def _on_rename(self, source: Any, target: Any, source_folder: int, target_folder: int) -> None:
        self._on_write(source, source_folder)
        self._on_write(target, target_folder)

    def _on_write(self, file: Any, folder: int | None = None) -> None:
        path = _path_of(file)
        if folder not in _NO_FOLDER_DESCRIPTOR or path in self._written:
            return
        # A default that a module writes where the file is missing is the user's to edit.
        if self._is_loading and not os.path.exists(path):
            return
        self._written.add(path)
        if path in self._read or ".env" in os.path.basename(path):
            self._channel.notify(FILES, FilesNews(read=[], written=[path]), flush=True)

    def _note_read(self, path: str) -> None:
        if path in self._read or path in self._written:
            return
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode):
            self._read.add(path)
            read: FilesNewsRead = {"path": path, "stamp": f"{status.st_mtime_ns}:{status.st_size}"}
            self._channel.notify(FILES, FilesNews(read=[read], written=[]), flush=True)


def _path_of(file: Any) -> str:
    return os.path.abspath(os.fsdecode(file))


def _is_in_module_body() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and not ((code := frame.f_code).co_name == "<module>" and is_user_file(code.co_filename)):
        frame = frame.f_back
    return frame is not None
