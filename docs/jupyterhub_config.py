"""JupyterHub for a one-day Loopbook class. workshop.md says how to start it.

Learners sign in with any name and the class's password. Each gets a folder under
./class with a copy of the course. All run as the user who starts the Hub, and so
can read and change whatever that user can: use a machine made for the day.
"""

import os
import shlex
import sys
import unicodedata
from pathlib import Path
from secrets import compare_digest

from jupyterhub.auth import Authenticator
from jupyterhub.handlers import BaseHandler

c = get_config()  # noqa: F821

password = os.environ.get("LOOPBOOK_CLASS_PASSWORD", "")
if len(password) < 8:
    sys.exit("Set LOOPBOOK_CLASS_PASSWORD to the class's password, of 8 characters or more.")


def composed(text: str) -> str:
    """Keyboards differ in whether an accent is part of its letter, or follows it."""
    return unicodedata.normalize("NFC", text)


class ClassAuthenticator(Authenticator):
    """One password for all. The Hub's own "shared-password" can compare only ASCII."""

    async def authenticate(self, handler: BaseHandler, data: dict[str, str]) -> str | None:
        typed = composed(data["password"]).encode()
        return data["username"] if compare_digest(typed, composed(password).encode()) else None

    def normalize_username(self, username: str) -> str:
        """Make a name fit for a folder and an address: "Nguyễn Văn An" is nguyễn-văn-an."""
        kept = (char if unicodedata.category(char)[0] in "LMN" or char in "-_" else " " for char in username.lower())
        return composed("-".join("".join(kept).split()))

    def validate_username(self, username: str) -> bool:
        return 0 < len(username) <= 60 and not username.startswith("-")


c.JupyterHub.ip = "127.0.0.1"
c.JupyterHub.authenticator_class = ClassAuthenticator
c.Authenticator.allow_all = True

c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path("class").resolve() / "{username}")

# The rest suits any spawner whose servers have loopbook on PATH.
course = os.environ.get("LOOPBOOK_CLASS_COURSE")
source = ["--from", str(Path(course).resolve())] if course else []
c.Spawner.cmd = ["sh", "-c", f'loopbook init ~ {shlex.join(source)} && exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.args = [
    # The kernel caps a cell's output, and the server's lower limits would cut holes in it.
    "--ZMQChannelsWebsocketConnection.iopub_data_rate_limit=10000000",
    "--ZMQChannelsWebsocketConnection.iopub_msg_rate_limit=5000",
    *(["--allow-root"] if os.geteuid() == 0 else []),
]
c.Spawner.default_url = "/lab" if course else "/lab/tree/00-tour.ipynb"
c.Spawner.environment = {"LOOPBOOK_MEMORY_LIMIT": "512MiB"}
c.Spawner.http_timeout = 300  # a whole room signs in at once

# The address that `loopbook board` prints after --join.
if board := os.environ.get("LOOPBOOK_CLASS_BOARD"):
    c.Spawner.environment |= {"LOOPBOOK_JOIN": board, "LOOPBOOK_NAME": lambda spawner: spawner.user.name}
    c.JupyterHub.template_vars = {
        "announcement_login": "Signing in joins your instructor's board. It is told your name, verdicts, guesses "
        "and the help that you take, but never your code."
    }
