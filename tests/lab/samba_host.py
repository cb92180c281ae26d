"""What a domain controller and a member server have in common."""

import os
import signal
from pathlib import Path

from lab.process import lab_folder, run, spawn

PASSWORD = "Lab-passw0rd"


class SambaHost:
    def __init__(self, name, dns_domain, address):
        self.name = name
        self.host = f"{name}.{dns_domain}"
        self.address = address
        self.folder = lab_folder(name)
        self.conf = self.folder / "smb.conf"
        self.daemons = {}
        for part in ("private", "lock", "state", "cache", "run", "log"):
            (self.folder / part).mkdir(exist_ok=True)
        (self.folder / "nsswitch.conf").write_text(
            "passwd: files winbind\ngroup: files winbind\nhosts: files dns\n"
        )

    def write_conf(self, domain, settings):
        common = {
            "netbios name": self.name.upper(),
            "workgroup": domain.name,
            "realm": domain.realm,
            "interfaces": f"{self.address}/8",
            "bind interfaces only": "yes",
            "disable netbios": "yes",
            "smb ports": "445",
            "name resolve order": "host",
            "create krb5 conf": "no",
            "load printers": "no",
            "disable spoolss": "yes",
            "private dir": self.folder / "private",
            "binddns dir": self.folder / "private",
            "lock directory": self.folder / "lock",
            "state directory": self.folder / "state",
            "cache directory": self.folder / "cache",
            "pid directory": self.folder / "run",
            "ncalrpc dir": self.folder / "run/ncalrpc",
            "log file": self.folder / "log/samba.log",
        }
        self.add_section("global", common | settings)

    def add_section(self, name, settings):
        lines = "".join(f"  {key} = {value}\n" for key, value in settings.items())
        with open(self.conf, "a") as conf:
            conf.write(f"[{name}]\n{lines}")

    def inside(self, *command):
        """Wraps a command so that it sees this host's /run/samba and its winbind."""
        library = next(Path(os.environ["LAB_NSS_WINBIND"]).rglob("libnss_winbind.so.2"))
        script = (
            'mount --bind "$0/run" /run/samba && '
            'mount --bind "$0/nsswitch.conf" /etc/nsswitch.conf && exec "$@"'
        )
        environment = ["env", f"LD_LIBRARY_PATH={library.parent}"]
        return ["unshare", "--mount", "sh", "-c", script, self.folder, *environment, *command]

    def run(self, program, *arguments):
        """Runs one of Samba's tools as root on this host."""
        return run(*self.inside(program, f"--configfile={self.conf}", *arguments))

    def start_daemon(self, program):
        command = [f"/usr/sbin/{program}", "-s", self.conf, "--foreground", "--no-process-group"]
        self.daemons[program] = spawn(self.inside(*command), self.folder / f"log/{program}.out")

    def signal_daemon(self, program, number):
        os.killpg(self.daemons[program].pid, number)

    def kill_daemon(self, program):
        self.signal_daemon(program, signal.SIGKILL)
        self.daemons.pop(program).wait()
        (self.folder / f"run/{program}.pid").unlink(missing_ok=True)
