"""Running commands and servers, and waiting for them."""

import os
import socket
import subprocess
import time
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]


def lab_folder(name):
    """Returns a folder under the lab's own, creating it."""
    if "LAB_DIR" not in os.environ:
        raise RuntimeError("lab servers run only under scripts/in-lab")
    folder = Path(os.environ["LAB_DIR"]) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def run(*command, **options):
    """Returns a command's output; its failure raises with that output."""
    done = subprocess.run(
        [str(word) for word in command],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )
    if done.returncode != 0:
        raise RuntimeError(f"{command} exited {done.returncode}:\n{done.stdout}")
    return done.stdout


def spawn(command, log, **options):
    """Starts a server in its own process group, with its output appended to the file log."""
    with open(log, "ab") as output:
        return subprocess.Popen(
            [str(word) for word in command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
            **options,
        )


def wait_until(condition, what, seconds=120):
    """Returns the condition's first true value. Connection errors count as not yet."""
    deadline = time.monotonic() + seconds
    last_error = None
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except OSError as error:
            last_error = error
        time.sleep(0.05)
    raise TimeoutError(f"waited {seconds} s for {what}") from last_error


def wait_for_port(host, port):
    def accepts():
        with socket.create_connection((host, port), timeout=5):
            return True

    wait_until(accepts, f"{host}:{port}")


_ports = iter(range(20000, 32000))


def free_port():
    """The lab's network is private, so counting below the ephemeral range is enough."""
    return next(_ports)
