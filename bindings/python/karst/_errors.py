from typing import NoReturn

_BAD_INPUT, _OUT_OF_MEMORY = 2, 3


class Error(Exception):
    """A failure, with its `cause` and its `remedy`."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause}\n  fix: {self.remedy}" if self.remedy else self.cause


class InputError(Error, ValueError):
    """An argument or a file is at fault, and nothing has changed."""


class _OutOfMemory(Error, MemoryError):
    pass


class WorldWarning(UserWarning):
    """Something that stops nothing, such as a field that the recipe never uses."""


# What the C API's messages say, and what they mean in Python.
_WORDS = {
    "pass what karst/karst.h asks for": "correct that argument",
    "without KARST_READ_ONLY": "without read_only",
    "with KARST_RECORD_EDITS": "with record_edits=True",
    "leave KARST_USE_SEED out": "leave the seed out",
    "the argument `array`": "the array",
    "the argument `size`": "the array's shape",
}


def raise_failure(status: int, message: bytes) -> NoReturn:
    """The extension module calls this."""
    text = message.decode(errors="replace")
    for in_c, in_python in _WORDS.items():
        text = text.replace(in_c, in_python)
    cause, _, remedy = text.partition("\n  fix: ")
    kinds = {_BAD_INPUT: InputError, _OUT_OF_MEMORY: _OutOfMemory}
    raise kinds.get(status, Error)(cause, remedy)


for _kind in (Error, InputError, WorldWarning):
    _kind.__module__ = "karst"
