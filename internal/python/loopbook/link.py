"""The pipes to the kernel, which carry a JSON object a line, and the standard streams that go through them."""

from __future__ import annotations

import codecs
import functools
import io
import itertools
import json
import os
import select
import signal
import sys
import threading
from _queue import SimpleQueue
from collections.abc import Callable
from typing import Any, BinaryIO

from loopbook import frames

Message = dict[str, Any]
PIECE = 1 << 16  # as much as a pipe holds

utf8_decoder = functools.partial(codecs.getincrementaldecoder("utf-8"), "replace")


def encode(kind: str, **facts: Any) -> bytes:
    return json.dumps({"Kind": kind, **facts}).encode() + b"\n"


def capture(descriptor: int) -> io.FileIO:
    """Points descriptor at a pipe, and returns its other end, which never blocks."""
    reader, writer = os.pipe()  # writer stays open, so the pipe has no end even if a cell closes descriptor
    os.dup2(writer, descriptor)
    os.set_blocking(reader, False)
    return io.FileIO(reader)


class Link:
    def __init__(self, requests: BinaryIO, replies: BinaryIO) -> None:
        self.cells: SimpleQueue[Message] = SimpleQueue()
        self.stoppable = False  # a cell is running
        self.forked = False
        self._requests, self._replies = requests, replies
        self._answers: dict[int, SimpleQueue[Any]] = {}
        self._questions = itertools.count(1)
        self._sending = threading.RLock()
        self._sender: int | None = None
        self._unsent: list[bytes] = []
        self._stop_is_due = False
        self._raw: io.FileIO | None = None  # what a subprocess or native code writes to descriptor 1
        self._raw_decoder = utf8_decoder()
        if sys.platform != "win32":
            os.register_at_fork(after_in_child=self._leave)
            self._raw = capture(1)
            threading.Thread(target=self._forward, args=[self._raw], name="loopbook", daemon=True).start()
        threading.Thread(target=self._receive, name="loopbook", daemon=True).start()

    def tell(self, kind: str, **facts: Any) -> None:
        if not self.forked:
            self._send(encode(kind, **facts))

    def _send(self, line: bytes) -> None:
        """Sends what has been written to descriptor 1 first, which keeps the two in order."""
        with self._sending:
            self._unsent.append(line)
            if self._sender:  # a finalizer or a signal handler prints in the middle of a message
                return
            try:
                self._sender = threading.get_ident()
                if raw := self._raw and self._raw.read(PIECE):
                    self._unsent.insert(0, encode("stdout", Text=self._raw_decoder.decode(raw)))
                while self._unsent:
                    self._replies.write(self._unsent.pop(0))
                    self._replies.flush()
            finally:
                self._sender = None
        if self._stop_is_due and threading.current_thread() is threading.main_thread():
            self.on_stop()

    def ask(self, kind: str, **facts: Any) -> Any:
        if self.forked:
            return None
        number = next(self._questions)
        answer = self._answers[number] = SimpleQueue()
        self.tell(kind, ID=number, **facts)
        return answer.get()

    def on_stop(self, *_: object) -> None:
        """Handles SIGINT. Half a message would garble the pipe, so one that is being sent is finished first."""
        self._stop_is_due = self.stoppable and self._sender == threading.get_ident()
        if self.stoppable and not self._stop_is_due:
            raise frames.interruption()

    def _receive(self) -> None:
        for line in self._requests:
            message = json.loads(line)
            if message["Kind"] == "answer":
                self._answers.pop(message["ID"]).put(message.get("Value"))
            elif message["Kind"] == "stop":  # Windows cannot send a signal
                signal.raise_signal(signal.SIGINT)
            else:
                self.cells.put(message)
        os._exit(0)  # the kernel is gone, however it ended

    def _forward(self, raw: io.FileIO) -> None:
        while select.select([raw], [], []):
            self._send(b"")

    def _leave(self) -> None:
        self.forked = True


class Output(io.RawIOBase):
    """What lies under sys.stdout or sys.stderr."""

    def __init__(self, link: Link, name: str, number: int) -> None:
        self.name = f"<{name}>"
        self.listener: Callable[[str], None] | None = None
        self._link, self._kind, self._number = link, name, number
        self._decoder = utf8_decoder()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._number

    def close(self) -> None:
        """Later cells need it."""

    def write(self, data: Any) -> int:
        if self._link.forked:
            return os.write(self._number, data)
        text = self._decoder.decode(bytes(data))
        for start in range(0, len(text), PIECE):
            self._link.tell(self._kind, Text=text[start : start + PIECE])
        if self.listener:
            self.listener(text)
        return len(data)

    def as_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self, "utf-8", "backslashreplace", "\n", write_through=True)


class Input(io.TextIOBase):
    """sys.stdin, which prompts in the notebook for each line."""

    def __init__(self, link: Link) -> None:
        self._link, self._rest = link, ""

    def readable(self) -> bool:
        return True

    def close(self) -> None:
        """Later cells need it."""

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        line = self._rest or self._link.ask("input") or ""
        line, self._rest = (line, "") if size < 0 else (line[:size], line[size:])
        return line

    def read(self, size: int | None = -1, /) -> str:
        return "".join(self) if size is None or size < 0 else self.readline(size)
