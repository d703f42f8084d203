"""Turns the program's JSON into records."""
from dataclasses import fields
from typing import Any, TypeVar

T = TypeVar("T")


def built(kind: type[T], values: dict[str, Any], **given: Any) -> T:
    """Takes each field that is not given from the key of its name."""
    return kind(**{one.name: values[one.name] for one in fields(kind) if one.name in values} | given)
