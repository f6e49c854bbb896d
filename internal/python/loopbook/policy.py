"""The loop that asyncio.get_event_loop returns while none is running."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any


def current_loop() -> dict[str, Any]:
    """What asyncio's policy remembers of this thread. It is empty when a script starts."""
    events = vars(asyncio.events)
    policy = events.get("_get_event_loop_policy", events["get_event_loop_policy"])()  # the second warns from 3.14
    return vars(policy._local) if hasattr(policy, "_local") else {}


@contextlib.contextmanager
def no_current_loop() -> Iterator[None]:
    """Keeps an earlier loop out, and the loops that are made meanwhile in."""
    state = current_loop()
    before = dict(state)
    state.clear()
    try:
        yield
    finally:
        state.clear()
        state.update(before)
