"""One configuration of Trimgate, and its three programs."""

import os
import secrets
import subprocess
from pathlib import Path
from urllib.parse import unquote

import requests

from lab.process import TOP, free_port, lab_folder, spawn, wait_until
from lab.samba_host import PASSWORD


class Deployment:
    """Edit .sections before starting a program; each start writes the file anew.

    A value of None leaves its key out.
    """

    def __init__(self, solr, collection, domain=None, ports=None):
        self.solr = solr
        self.collection = collection
        self.ports = ports or {name: free_port() for name in ("proxy", "authority", "indexer")}
        self.folder = lab_folder(f"trimgate-{self.ports['proxy']}")
        self.conf = self.folder / "trimgate.conf"
        self.proxy_url = f"http://127.0.0.1:{self.ports['proxy']}"
        self.authority_url = f"http://127.0.0.1:{self.ports['authority']}"
        self.indexer_url = f"http://127.0.0.1:{self.ports['indexer']}"
        self.servers = {}
        self.keys = {name: secrets.token_hex(16) for name in ("frontend", "authority", "admin")}
        for name, key in self.keys.items():
            self.write_secret(f"{name}.key", key)
        self.write_secret("lab.password", PASSWORD)
        self.sections = {
            "solr": {"url": solr and solr.url, "collection": collection},
            "authority": self._listener("authority", "authority.key"),
            "proxy": self._listener("proxy", "frontend.key") | {"authority": self.authority_url},
            "indexer": self._listener("indexer", "admin.key") | {"state_dir": "state"},
        }
        if domain:
            self.add_domain(domain)

    def _listener(self, program, key_file):
        return {"listen": f"127.0.0.1:{self.ports[program]}", "key_file": key_file}

    def write_secret(self, name, text):
        (self.folder / name).touch(mode=0o600)
        (self.folder / name).write_text(f"{text}\n")
        return name

    def add_domain(self, domain, **settings):
        self.sections[f"domain {domain.name}"] = {
            "dns_name": domain.dns_name,
            "url": f"ldaps://{domain.controller.host}",
            "user": f"svc@{domain.dns_name}",
            "password_file": "lab.password",
            "ca_file": domain.ca_file,
        } | settings

    def add_source(self, share, name=None, **settings):
        self.sections[f"source {name or share.name}"] = {
            "url": share.url,
            "user": f"{share.server.domain.name}\\crawler",
            "password_file": "lab.password",
            "share_users": "any",
            "permissions": "nt",
        } | settings

    def write_conf(self):
        lines = []
        for section, settings in self.sections.items():
            lines.append(f"[{section}]")
            lines += [f"{key} = {value}" for key, value in settings.items() if value is not None]
        self.conf.write_text("\n".join(lines) + "\n")

    def command(self, program, *arguments):
        self.write_conf()
        return [
            Path(os.environ["TRIMGATE_BIN"]) / f"trimgate-{program}",
            "-c",
            self.conf,
            *arguments,
        ]

    @property
    def environment(self):
        """Sends sanitizer reports to files, where those of worker processes are noticed too."""
        report = f"log_path={self.folder}/sanitizer"
        return os.environ | {
            "ASAN_OPTIONS": report,
            "UBSAN_OPTIONS": f"{report}:print_stacktrace=1",
            "LSAN_OPTIONS": f"suppressions={TOP}/tests/lab/leaks.supp:print_suppressions=0",
            "G_SLICE": "always-malloc",
            "G_DEBUG": "fatal-criticals",
        }

    def run(self, program, *arguments, status=0):
        """Runs a program to its end, which must have this exit status unless that is None."""
        command = self.command(program, *arguments)
        done = subprocess.run(
            command, capture_output=True, text=True, env=self.environment, timeout=600
        )
        assert status in (None, done.returncode), (
            f"exit {done.returncode}: {done.stderr}{done.stdout}"
        )
        return done

    def crawl(self, *sources, status=0):
        return self.run("indexer", "crawl", *sources, status=status)

    def start(self, program, *arguments, healthy=True):
        command = self.command(program, *arguments)
        server = spawn(command, self.folder / f"{program}.log", env=self.environment)
        self.servers[program] = server

        def answers():
            assert server.poll() is None, self.log(program)
            return self.health(program) == 200 or not healthy

        wait_until(answers, f"the {program}", seconds=60)

    def health(self, program):
        return requests.get(f"http://127.0.0.1:{self.ports[program]}/health").status_code

    def serve(self):
        self.start("authority")
        self.start("proxy")

    def stop(self, program):
        server = self.servers.pop(program)
        server.terminate()
        assert server.wait(timeout=90) == 0, self.log(program) + self.sanitizer_reports()

    def log(self, program):
        return (self.folder / f"{program}.log").read_text()

    def sanitizer_reports(self):
        return "".join(report.read_text() for report in self.folder.glob("sanitizer.*"))

    def close(self):
        for program in reversed(list(self.servers)):
            self.stop(program)
        assert not self.sanitizer_reports(), self.sanitizer_reports()

    def ask_authority(self, user, **options):
        return requests.get(
            f"{self.authority_url}/UserACLs",
            params={"username": user},
            auth=("", self.keys["authority"]),
            **options,
        )

    def search(self, user, **parameters):
        return requests.get(
            f"{self.proxy_url}/solr/{self.collection}/select",
            params={"q": "*:*", "username": user} | parameters,
            auth=("", self.keys["frontend"]),
        )

    def documents(self, user, **parameters):
        answer = self.search(user, **{"rows": 100000} | parameters)
        assert answer.status_code == 200, answer.text
        return answer.json()["response"]["docs"]

    def paths(self, user, **parameters):
        """The files that a user finds, relative to their shares."""
        return self.paths_of(self.documents(user, fl="url", **parameters))

    @staticmethod
    def paths_of(documents):
        return {unquote(document["url"].split("/", 4)[4]) for document in documents}
