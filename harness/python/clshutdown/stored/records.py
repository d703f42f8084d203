"""Turns checked JSON into records, and says where a fault in it lies."""
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, TypeVar

from ..errors import InputError

T = TypeVar("T")


def built(kind: type[T], values: dict[str, Any], **given: Any) -> T:
    """Takes each field that is not given from the key of its name."""
    return kind(**{one.name: values[one.name] for one in fields(kind) if one.name in values} | given)


@contextmanager
def located(place: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
