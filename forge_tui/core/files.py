"""Writing one file so that it is whole or absent."""

import os
import shutil
from pathlib import Path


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
        os.replace(temp, file)
    finally:
        temp.unlink(missing_ok=True)


def keep_copy(file: Path, copy: Path) -> None:
    """A hard link where there can be one: it takes no space to make, and none to put back."""
    try:
        os.link(file, copy)
    except OSError:
        shutil.copy2(file, copy)


def put_back(copy: Path, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        os.replace(copy, file)
    except OSError:
        write_atomically(file, copy.read_bytes())
