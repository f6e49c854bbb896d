"""Have a class sign in to a real JupyterHub on loopback, and run the Part 2 notebook at once."""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
import unicodedata
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import quote

import psutil
import requests
import websocket

from sandbox import BINARY, PATIENCE, PING_PONG, PING_PONG_CELLS, ROOT, board, environment, free_port, run, stop, wait_for

NOTEBOOK = "01-event-loop.ipynb"
PASSWORD = f"mật khẩu {uuid.uuid4().hex}"
NAMES = ["Nguyễn Văn An", unicodedata.normalize("NFD", "Đỗ Thị Hạ"), " Seán O'Brien Jr. "]


@contextmanager
def start_hub(folder: Path, board_address: str) -> Iterator[tuple[str, psutil.Process]]:
    """Start the Hub with the manual's configuration, on free ports."""
    env = environment(folder) | {"LOOPBOOK_CLASS_PASSWORD": PASSWORD, "JUPYTER_PATH": str(folder / "share" / "jupyter")}
    env["LOOPBOOK_CLASS_BOARD"] = board_address.split("/?")[0]
    env["PATH"] = os.pathsep.join([str(BINARY.parent), env["PATH"]])
    run(BINARY, "install", "--prefix", folder)
    port, log = free_port(), folder / "hub.log"
    argv = [
        "jupyterhub",
        f"--config={ROOT / 'docs' / 'jupyterhub_config.py'}",
        f"--port={port}",
        f"--JupyterHub.hub_port={free_port()}",
        f"--ConfigurableHTTPProxy.api_url=http://127.0.0.1:{free_port()}",
        *(f"--Spawner.env_keep={name}" for name in ("PATH", "JUPYTER_PATH")),
    ]
    with log.open("wb") as output:
        hub = subprocess.Popen(argv, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        wait_for(lambda: hub.poll() is not None or "is now running" in log.read_text(), "the Hub")
        assert hub.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}", psutil.Process(hub.pid)
    except Exception:
        print(log.read_text()[-4000:])
        raise
    finally:
        stop(hub, PATIENCE)


def sign_in(hub: str, name: str, password: str) -> tuple[requests.Session, str] | None:
    """Fill in the Hub's form. Return a session with the learner's own token and their name in addresses, or None."""
    web = requests.Session()
    web.trust_env = False
    web.get(f"{hub}/hub/login")
    form = {"username": name, "password": password, "_xsrf": web.cookies["_xsrf"]}
    if web.post(f"{hub}/hub/login?next=/hub/home", form).status_code != 200:
        return None
    headers = {"X-XSRFToken": web.cookies["_xsrf"]}
    name = quote(web.get(f"{hub}/hub/api/user", headers=headers).json()["name"])
    made = web.post(f"{hub}/hub/api/users/{name}/tokens", headers=headers)
    web.cookies.clear()
    web.headers["Authorization"] = f"token {made.json()['token']}"
    return web, name


class Learner:
    """Someone with a server, and the notebook open in it."""

    def __init__(self, hub: str, name: str) -> None:
        self.web, name = sign_in(hub, name, PASSWORD)
        self.api = f"{hub}/user/{name}/api"
        self.web.post(f"{hub}/hub/api/users/{name}/server").raise_for_status()

        def ready() -> bool:
            time.sleep(1)
            return self.web.get(f"{hub}/hub/api/users/{name}").json()["server"]

        wait_for(ready, f"the server of {name}", 5 * PATIENCE)
        cells = self.web.get(f"{self.api}/contents/{NOTEBOOK}").json()["content"]["cells"]
        self.cells = [cell for cell in cells if cell["cell_type"] == "code"]

    def start_kernel(self) -> None:
        kernel = self.web.post(f"{self.api}/kernels", json={"name": "loopbook"}).json()["id"]
        self.kernel = f"{self.api}/kernels/{kernel}"
        address = self.kernel.replace("http", "ws", 1) + "/channels"
        header = {"Authorization": self.web.headers["Authorization"]}
        self.socket = websocket.create_connection(address, PATIENCE, header=header, http_no_proxy=["127.0.0.1"])
        self.execute("")

    def stop_kernel(self) -> None:
        self.socket.close()
        self.web.delete(self.kernel).raise_for_status()

    def run_all(self) -> float:
        """Run and check the notebook, and return how many seconds that took."""
        began = time.monotonic()
        for cell in self.cells:
            printed, failed = self.execute(cell["source"])
            assert failed == ("raises-exception" in cell["metadata"].get("tags", [])), f"cell {cell['id']}: {printed}"
            assert cell["id"] not in PING_PONG_CELLS or printed == PING_PONG, printed
        return time.monotonic() - began

    def execute(self, code: str) -> tuple[str, bool]:
        """Return what a cell printed on stdout, and whether it failed."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "session": "class", "version": "5.3"}
        content = {"code": code, "stop_on_error": False}
        message = {"channel": "shell", "header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message))
        printed, failed = "", False
        while True:
            message = json.loads(self.socket.recv())
            if message["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            if message["content"].get("execution_state") == "idle":
                return printed, failed
            failed |= message["msg_type"] == "error"
            if message["content"].get("name") == "stdout":
                printed += message["content"]["text"]


def usage(hub: psutil.Process) -> tuple[float, float, float]:
    """Return the kernels' CPU seconds, their MB, and the MB of everything. Shared pages count once."""
    seconds = kernels = everything = 0.0
    for process in [hub, *hub.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info()
            megabytes = getattr(memory, "pss", memory.uss) / 1e6
            everything += megabytes
            if process.exe() == str(BINARY):
                seconds, kernels = seconds + sum(process.cpu_times()[:2]), kernels + megabytes
    return seconds, kernels, everything


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=30)
    count = parser.parse_args().learners
    with (
        tempfile.TemporaryDirectory() as folder,
        board(Path(folder), free_port()) as board_address,
        start_hub(Path(folder), board_address) as (url, hub),
        ThreadPoolExecutor(count) as room,
    ):
        instructor = requests.Session()
        instructor.trust_env = False
        assert "never your code" in instructor.get(f"{url}/hub/login").text
        assert not sign_in(url, "stranger", "không phải mật khẩu")
        assert not sign_in(url, "../", PASSWORD)
        assert sign_in(url, "ĐỖ  thị hạ", unicodedata.normalize("NFD", PASSWORD))[1] == quote("đỗ-thị-hạ")
        began = time.monotonic()
        learners = list(room.map(lambda number: Learner(url, f"{NAMES[number % len(NAMES)]} {number}"), range(count)))
        print(f"{count} learners signed in and had their servers in {time.monotonic() - began:.0f} s", flush=True)

        learners[0].start_kernel()
        alone = learners[0].run_all()
        learners[0].execute("kept := 42\nfunc deeper(n int) int { return deeper(n+1) + 1 }")
        assert learners[0].execute("deeper(0)") == ("", True)
        assert learners[0].execute("fmt.Print(kept)") == ("42", False), "a runaway recursion lost the variables"
        learners[0].stop_kernel()
        print(f"{NOTEBOOK} alone: {alone:.1f} s", flush=True)

        list(room.map(Learner.start_kernel, learners))
        times = list(room.map(Learner.run_all, learners))
        median = statistics.median(times)
        print(f"{count} at once, all in order: median {median:.1f} s ({median / alone:.2f}x), slowest {max(times):.1f} s")
        page = instructor.get(board_address).text
        assert all(text in page for text in (f"{count} here", "nguyễn-văn-an-0", "Nobody is stuck.")), page
        seconds, kernels, everything = usage(hub)
        print(f"a kernel with its worker: {seconds / count:.2f} s of CPU, {kernels / count:.0f} MB")
        print(f"the Hub, the servers and the kernels: {everything:.0f} MB")


if __name__ == "__main__":
    main()
