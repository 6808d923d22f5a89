"""The progress bar of a call that takes long."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import NoReturn

from tqdm import tqdm

Report = Callable[[float], None]

# A call that is quicker than so many seconds shows nothing.
DELAY = 2.0
BAR = "{desc}: {percentage:3.0f} % |{bar}| {elapsed}, {remaining} left"
CLOCK = "{desc}: {elapsed}"


@contextmanager
def progress_bar(label: str, is_wanted: bool, layout: str = BAR) -> Iterator[Report | None]:
    """Gives a function to call with the share of the work that is done, from 0 to 1."""
    with ExitStack() as stack:
        # It is made at the first report, since most calls end before that.
        @cache
        def bar() -> "tqdm[NoReturn]":
            is_watched = sys.stderr.isatty() or "ipykernel" in sys.modules
            pause = 0.2 if is_watched else 5
            made = tqdm(
                desc=label,
                total=1,
                bar_format=layout,
                delay=DELAY,
                mininterval=pause,
                miniters=0,
                smoothing=0,
                leave=not is_watched,
            )
            return stack.enter_context(made)

        def report(done: float) -> None:
            bar().update(done - bar().n)

        yield report if is_wanted and sys.stderr else None
        if bar.cache_info().currsize:
            report(1)
