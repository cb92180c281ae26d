"""A throwaway copy of this host that runs systemd, for installing packages on.

Its root is an overlay whose changes stay in memory. It shares the lab's network and folder.
"""

import contextlib
import os
import subprocess
from pathlib import Path

from lab.process import TOP, lab_folder, run, spawn, wait_until

ENVIRONMENT = {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", "LANG": "C.UTF-8"}


class Machine:
    def __init__(self):
        self.folder = lab_folder("machine")
        self.cgroups = lab_folder("machine/cgroups")
        run("unshare", "--cgroup", "mount", "-t", "cgroup2", "lab", self.cgroups)
        self.cgroup = self.cgroups / Path(os.environ["LAB_DIR"]).name
        self.cgroup.mkdir()
        command = [
            *("unshare", "--mount", "--pid", "--ipc", "--uts", "--fork", "--kill-child"),
            *(TOP / "tests/lab/machine-init.sh", self.folder, self.cgroup, TOP),
        ]
        self.process = spawn(command, self.folder / "console.log")
        try:
            self.init = wait_until(self._find_init, "the machine's first process")
            wait_until(self._has_booted, "the machine's systemd")
        except BaseException:
            self.close()
            raise

    def _find_init(self):
        pid = self.process.pid
        return Path(f"/proc/{pid}/task/{pid}/children").read_text().strip()

    def _has_booted(self):
        assert self.process.poll() is None, (self.folder / "console.log").read_text()
        return (
            Path(f"/proc/{self.init}/comm").read_text() == "systemd\n"
            and self.shell("systemctl is-active multi-user.target", check=False).returncode == 0
        )

    def path(self, path):
        """How the lab reaches one of the machine's files."""
        return Path(f"/proc/{self.init}/root{path}")

    def shell(self, script, user="root", typed="", check=True):
        """Runs a script, which stops at its first failure. typed is its standard input."""
        command = [
            *("nsenter", f"--target={self.init}", "--mount", "--pid", "--ipc", "--uts"),
            *("setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups"),
            *("bash", "-e", "-o", "pipefail", "-c", script),
        ]
        done = subprocess.run(
            command,
            input=typed,
            capture_output=True,
            text=True,
            env=ENVIRONMENT,
            start_new_session=True,
        )
        assert done.returncode == 0 or not check, (script, done.stdout[-3000:], done.stderr)
        return done

    def output(self, script, **options):
        return self.shell(script, **options).stdout.strip()

    def close(self):
        self.process.kill()
        self.process.wait()
        wait_until(self._remove_cgroup, "the machine's processes to end")
        run("umount", self.cgroups)

    def _remove_cgroup(self):
        for folder, _, _ in os.walk(self.cgroup, topdown=False):
            with contextlib.suppress(FileNotFoundError):
                os.rmdir(folder)
        return not self.cgroup.exists()
