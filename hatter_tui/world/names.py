"""Sequences of names that cost nothing until they are read."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import TypeVar, overload

T = TypeVar("T")


class LazyNames(Sequence[T]):
    def __init__(self, length: int) -> None:
        self._range = range(length)

    @abstractmethod
    def _at(self, index: int) -> T: ...

    def _find(self, name: object) -> int:
        """The first index of the name, or -1."""
        return next((index for index, each in enumerate(self) if each == name), -1)

    def __len__(self) -> int:
        return len(self._range)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return [self._at(each) for each in self._range[index]]
        return self._at(self._range[index])

    def __contains__(self, name: object) -> bool:
        return self._find(name) >= 0

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        if (found := self._find(value)) not in self._range[start:stop]:
            raise ValueError(f"{value!r} is not among the names")
        return found


class Repeated(LazyNames[T]):
    """The same for every state."""

    def __init__(self, item: T, length: int) -> None:
        super().__init__(length)
        self._item = item

    def _at(self, index: int) -> T:
        return self._item

    def _find(self, name: object) -> int:
        return 0 if name == self._item else -1

    def __iter__(self) -> Iterator[T]:
        return repeat(self._item, len(self))


class Numbered(LazyNames[str]):
    """Each is named by its number."""

    def _at(self, index: int) -> str:
        return str(index)

    def _find(self, name: object) -> int:
        number = int(name) if isinstance(name, str) and name.isdecimal() and len(name) < 19 else -1
        return number if str(number) == name and number < len(self) else -1

    def __iter__(self) -> Iterator[str]:
        return map(str, self._range)
