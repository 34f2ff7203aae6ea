"""Writing one file so that it is whole or absent."""

import os
import shutil
import sys
import time
from collections.abc import Callable
from pathlib import Path

# Windows will not rename or remove a file while an editor, an indexer or a virus scanner has it open.
_PAUSES: tuple[float, ...] = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0) if sys.platform == "win32" else ()


def replace(source: Path, target: Path) -> None:
    _patiently(lambda: os.replace(source, target))


def remove(file: Path) -> None:
    _patiently(lambda: file.unlink(missing_ok=True))


def _patiently(step: Callable[[], None]) -> None:
    for pause in _PAUSES:
        try:
            return step()
        except PermissionError:
            time.sleep(pause)
    return step()


def sibling_temp(file: Path) -> Path:
    return file.with_name(f".{file.name[:40]}.forge-tmp")


def write_atomically(file: Path, data: bytes, durable: bool = True) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    temp = sibling_temp(file)
    temp.unlink(missing_ok=True)
    try:
        with temp.open("xb") as stream:
            stream.write(data)
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, temp)
        replace(temp, file)
    finally:
        temp.unlink(missing_ok=True)


def keep_copy(file: Path, copy: Path) -> None:
    """A hard link where there can be one: it takes no space to make, and none to put back."""
    try:
        os.link(file, copy)
    except OSError:
        shutil.copy2(file, sibling_temp(copy))
        replace(sibling_temp(copy), copy)


def put_back(copy: Path, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        replace(copy, file)
    except OSError:
        write_atomically(file, copy.read_bytes())
