"""`NAME:KEY=VALUE,...`, which names a ranker or a stopping rule with its parameters."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import Field, field, fields
from difflib import get_close_matches
from typing import Any, get_args

from tartui.model.errors import TartuiError

_BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def parameter(default: Any, meaning: str = "", low: float = 1e-9, high: float = 1e9) -> Any:
    """A dataclass's field that a spec can set; a number must lie within `low` and `high`."""
    return field(default=default, metadata={"meaning": meaning, "range": (low, high)})


def name_in(spec: str) -> str:
    return spec.partition(":")[0].strip().lower()


class Registry(dict[str, Any]):
    """Dataclasses by name. `noun` is what messages call one of them."""

    def __init__(self, noun: str, classes: Mapping[str, Any]) -> None:
        super().__init__(classes)
        self._noun = noun

    def parameters(self, name: str) -> dict[str, "Field[Any]"]:
        return {each.name: each for each in fields(self[name]) if each.metadata}

    def find_parameter(self, name: str, key: str) -> "Field[Any] | None":
        by_key = {known.lower(): each for known, each in self.parameters(name).items()}
        return by_key.get(key.strip().lower())

    def parse(self, spec: str) -> tuple[str, dict[str, Any]]:
        """The name and the checked values."""
        name = name_in(spec)
        if name not in self:
            close = get_close_matches(name, self, 1)
            hint = f"Did you mean '{close[0]}'?" if close else f"Choose from: {', '.join(self)}"
            raise TartuiError(f"no {self._noun} '{name}'. {hint}")
        return name, self.checked(name, [spec.partition(":")[2]])

    def checked(self, name: str, lists: Iterable[str]) -> dict[str, Any]:
        """The values in these lists of `KEY=VALUE,...`. A value may hold a comma."""
        values: dict[str, Any] = {}
        settings = (part for each in lists for part in re.split(r",(?=\s*(?:\w+\s*=|$))", each))
        for setting in filter(str.strip, settings):
            key, _, text = (part.strip() for part in setting.partition("="))
            if (found := self.find_parameter(name, key)) is None:
                known = ", ".join(self.parameters(name)) or "none"
                raise TartuiError(
                    f"{self._noun} {name} has no parameter '{key}'. Its parameters: {known}"
                )
            value, wanted = _converted(text, found)
            if value is None:
                raise TartuiError(
                    f"{self._noun} {name}: {found.name} must be {wanted}, not '{text}'"
                )
            if values.setdefault(found.name, value) != value:
                raise TartuiError(
                    f"{self._noun} {name}: '{key}' was given two values, and takes only one"
                )
        return values


def _converted(text: str, parameter: "Field[Any]") -> tuple[Any, str]:
    """The value, or None if it is not allowed; and what is."""
    kind: Any = type(parameter.default)
    if kind is bool:
        return _BOOLEANS.get(text.lower()), "true or false"
    if choices := get_args(parameter.type):
        return text.lower() if text.lower() in choices else None, " or ".join(choices)
    if kind is str:
        return text, "text"
    low, high = parameter.metadata["range"]
    wanted = f"{'a whole number' if kind is int else 'a number'} from {low:g} to {high:g}"
    with suppress(ValueError):
        if low <= kind(text) <= high:
            return kind(text), wanted
    return None, wanted
