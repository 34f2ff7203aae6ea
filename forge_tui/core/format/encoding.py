"""Bytes to text, remembering how to write the same bytes back."""

import codecs

from forge_tui.core.errors import BadFile

_MARKS = ((codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"))


def decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, with its byte order mark if it has one, and its encoding."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(name, line, "The text is not UTF-8.", "Save the file as UTF-8.") from None
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise BadFile(name, line, "It holds NUL bytes, so it is not UTF-8 text.", "Save the file as UTF-8.")
    return text, encoding


def plain_text(data: bytes, name: str) -> str:
    """The text alone: no byte order mark, and Unix line endings."""
    return decode(data, name)[0].lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def foreign_text(data: bytes, name: str) -> str:
    """As `plain_text`, for a document that is not ours to re-save: an older encoding is worked out."""
    try:
        return plain_text(data, name)
    except BadFile:
        if b"\0" in data:
            raise
        from charset_normalizer import from_bytes

        guess = from_bytes(data, cp_isolation=["cp1252", "gb18030", "shift_jis", "big5", "euc_kr", "cp1251"]).best()
        if guess is None:
            raise
        return plain_text(str(guess).encode(), name)
