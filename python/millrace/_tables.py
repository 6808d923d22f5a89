"""Tables, which are plain dicts of columns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import SceneError

Table: TypeAlias = dict[str, NDArray[Any]]
"""Columns of one length, by name. `pandas.DataFrame(table)` takes it."""


def check_distinct(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise SceneError(f"two columns would be named `{name}`, so one of them needs another name")


def of_readings(names: Sequence[str], times: NDArray[Any], rows: NDArray[Any]) -> Table:
    check_distinct(["time", *names])
    return {"time": times, **dict(zip(names, np.ascontiguousarray(rows.T)))}


def column(values: Sequence[Any]) -> NDArray[Any]:
    """One value a row, even if the values are vectors, or text among numbers."""
    kinds = {np.asarray(value).dtype.kind if np.isscalar(value) else "O" for value in values}
    if kinds <= set("iuf") or kinds in ({"b"}, {"U"}):
        return np.array(values)
    # Unlike a list, a tuple is something that pandas can group by.
    return np.fromiter((_hashable(value) for value in values), dtype=object, count=len(values))


def _hashable(value: Any) -> Any:
    value = value.tolist() if isinstance(value, np.ndarray) else value
    return tuple(map(_hashable, value)) if isinstance(value, list) else value


def stacked(tables: Sequence[Mapping[str, NDArray[Any]]]) -> Table:
    """The rows of all the tables. A column that one of them lacks has NaN there."""

    def part(table: Mapping[str, NDArray[Any]], name: str) -> NDArray[Any]:
        length = len(next(iter(table.values())))
        return table[name] if name in table else np.full(length, np.nan, np.float32)

    names = dict.fromkeys(name for table in tables for name in table)
    return {name: np.concatenate([part(table, name) for table in tables]) for name in names}
