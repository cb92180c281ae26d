"""A standalone Solr server."""

import base64
import hashlib
import json
import os
import shutil
import signal
from pathlib import Path

import requests

from lab.certificates import self_signed
from lab.process import TOP, free_port, lab_folder, run, spawn, wait_until

CONFIGSET = TOP / "schema/configset/conf"


def installed(major):
    return f"SOLR{major}_DIR" in os.environ


class Solr:
    """Starts in the background; its methods wait until it answers."""

    access = {}  # What requests needs to be let in.

    def __init__(self, major=9, port=None, heap="512m", warm_up_quickly=True, environment=None):
        self.major = major
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}/solr"
        self.home = lab_folder(f"solr-{self.port}")
        self.install = Path(os.environ[f"SOLR{major}_DIR"])
        self.environment = {
            "SOLR_HOME": str(self.home),
            "SOLR_LOGS_DIR": str(self.home / "logs"),
            "SOLR_PID_DIR": str(self.home),
            "SOLR_HEAP": heap,
            "SOLR_JETTY_HOST": "127.0.0.1",
            "SOLR_HOST_BIND": "127.0.0.1",
            "SOLR_HOST": "127.0.0.1",
            "SOLR_HOST_ADVERTISE": "127.0.0.1",
            "SOLR_SECURITY_MANAGER_ENABLED": "false",
            "SOLR_ULIMIT_CHECKS": "false",
        }
        if warm_up_quickly:
            self.environment["GC_TUNE"] = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1"
        # conda-forge's package brings its own Java.
        if (java := self.install.parents[1] / "lib/jvm").joinpath("bin/java").exists():
            self.environment["SOLR_JAVA_HOME"] = str(java)
        self.environment |= environment or {}
        self.start()

    def mode_arguments(self):
        return ["--user-managed"] if self.major >= 10 else []

    def start(self):
        command = [self.install / "bin/solr", "start", "-f", "-p", self.port, "--force"]
        self.process = spawn(
            command + self.mode_arguments(),
            self.home / "console.log",
            env=os.environ | self.environment,
        )

    def wait(self):
        def answers():
            if self.process.poll() is not None:
                raise RuntimeError((self.home / "console.log").read_text())
            return requests.get(f"{self.url}/admin/info/system", timeout=60, **self.access).ok

        wait_until(answers, "Solr", seconds=300)

    def stop(self):
        """Unlike a kill, this tells the rest of a cluster at once."""
        os.killpg(self.process.pid, signal.SIGTERM)
        self.process.wait()

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def call(self, path, body=None, **parameters):
        """Returns Solr's JSON answer; an error raises."""
        method = "GET" if body is None else "POST"
        answer = requests.request(
            method, f"{self.url}/{path}", params=parameters, json=body, **self.access
        )
        if not answer.ok:
            raise RuntimeError(f"{path}: {answer.status_code} {answer.text}")
        return answer.json()

    def create_collection(self, name, conf=CONFIGSET):
        self.wait()
        shutil.copytree(conf, self.home / name / "conf")
        self.call("admin/cores", action="CREATE", name=name, instanceDir=name)

    def drop_collection(self, name):
        self.call("admin/cores", action="UNLOAD", core=name, deleteInstanceDir="true")

    def update(self, collection, body):
        self.call(f"{collection}/update", body, commit="true")

    def documents(self, collection, **parameters):
        """Untrimmed, straight from Solr."""
        parameters = {"q": "*:*", "rows": 1000000, "sort": "id asc"} | parameters
        return self.call(f"{collection}/select", **parameters)["response"]["docs"]


class GuardedSolr(Solr):
    """Speaks only TLS, under .ca_file, and only to USER with PASSWORD."""

    USER, PASSWORD = "trimgate", "Solr: passw0rd"

    def start(self):
        self.url = f"https://localhost:{self.port}/solr"
        self.ca_file, key = self_signed(self.home, "localhost")
        self.access = {"verify": self.ca_file, "auth": (self.USER, self.PASSWORD)}
        store = self.home / "keys.p12"
        run(
            *("openssl", "pkcs12", "-export", "-in", self.ca_file, "-inkey", key),
            *("-out", store, "-passout", "pass:secret"),
        )
        self.environment["SOLR_SSL_ENABLED"] = "true"
        for kind in ("KEY", "TRUST"):
            self.environment[f"SOLR_SSL_{kind}_STORE"] = str(store)
            self.environment[f"SOLR_SSL_{kind}_STORE_PASSWORD"] = "secret"
        logins = {"class": "solr.BasicAuthPlugin", "credentials": {self.USER: self._hash()}}
        (self.home / "security.json").write_text(json.dumps({"authentication": logins}))
        super().start()

    def _hash(self):
        salt = os.urandom(32)
        digest = hashlib.sha256(hashlib.sha256(salt + self.PASSWORD.encode()).digest()).digest()
        return f"{base64.b64encode(digest).decode()} {base64.b64encode(salt).decode()}"
