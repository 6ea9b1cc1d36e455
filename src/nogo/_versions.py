"""The version that every pickle carries. tests/data/stored holds one of each kind."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from nogo._arguments import show
from nogo.errors import FormatError

PICKLE_VERSION = 1


def require_version(what: str, version: object) -> None:
    if version not in range(1, PICKLE_VERSION + 1):
        raise FormatError(f"this {what} was pickled in format {show(version)}: upgrade nogo")


class Versioned:
    """Pickles as `_state()` and a version."""

    def _state(self) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def _set_state(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __getstate__(self) -> dict[str, Any]:
        return {**self._state(), "_format": PICKLE_VERSION}

    def __setstate__(self, state: Mapping[str, Any]) -> None:
        fields = dict(state)
        # A subclass with a `__getstate__` of its own may give none.
        require_version(type(self).__name__, fields.pop("_format", 1))
        self._set_state(fields)
