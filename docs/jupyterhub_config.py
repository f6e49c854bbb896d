"""JupyterHub for a one-day Loopbook class. workshop.md says how to start it.

Learners sign in with any name and the class's password. Each gets a folder under
./class with a copy of the course. All run as the user who starts the Hub, and so
can read and change whatever that user can: use a machine made for the day.
"""

import os
import sys
from pathlib import Path

c = get_config()  # noqa: F821

password = os.environ.get("LOOPBOOK_CLASS_PASSWORD", "")
if len(password) < 8:
    sys.exit("Set LOOPBOOK_CLASS_PASSWORD to the class's password, of 8 characters or more.")

c.JupyterHub.ip = "127.0.0.1"
c.JupyterHub.authenticator_class = "shared-password"
c.SharedPasswordAuthenticator.user_password = password
c.Authenticator.allow_all = True
c.Authenticator.username_pattern = r"\w[\w-]{0,31}\Z"  # it becomes a folder's name

c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path("class").resolve() / "{username}")

# The rest suits any spawner whose servers have loopbook on PATH.
c.Spawner.cmd = ["sh", "-c", 'loopbook init ~ && exec jupyterhub-singleuser "$@"', "sh"]
c.Spawner.args = [
    # The kernel caps a cell's output, and the server's lower limits would cut holes in it.
    "--ZMQChannelsWebsocketConnection.iopub_data_rate_limit=10000000",
    "--ZMQChannelsWebsocketConnection.iopub_msg_rate_limit=5000",
    *(["--allow-root"] if os.geteuid() == 0 else []),
]
c.Spawner.default_url = "/lab/tree/00-tour.ipynb"
c.Spawner.environment = {"LOOPBOOK_MEMORY_LIMIT": "512MiB"}
c.Spawner.http_timeout = 300  # a whole room signs in at once
