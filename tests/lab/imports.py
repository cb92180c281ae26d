"""A source that runs a data-config.xml."""

import json
import subprocess
import sys
from xml.sax.saxutils import quoteattr

import requests

from lab.databases import PASSWORD
from lab.process import wait_until

NOBODY = "AD:NOBODY"


def data_source(database, name=None):
    named = f'name="{name}"' if name else ""
    return (
        f'<dataSource {named} type="JdbcDataSource" driver="any.Driver" batchSize="-1"'
        f' url={quoteattr(database.url)} user="reader" password={quoteattr(PASSWORD)}/>'
    )


class Import:
    """Its allow and deny values are tokens of the group g, unless the settings say otherwise."""

    def __init__(self, deployment, name, database, **settings):
        self.deployment = deployment
        self.name = name
        self.database = database
        self.file = deployment.folder / f"{name}.xml"
        self.settings = {"dih_config": self.file.name, "authority_group": "g"} | settings
        deployment.sections[f"source {name}"] = self.settings

    def configure(self, entities, sources=None, **settings):
        self.settings |= settings
        self.file.write_text(
            f"<dataConfig>\n{sources or data_source(self.database)}\n"
            f"<document>\n{entities}\n</document>\n</dataConfig>\n"
        )

    def full(self, *options, status=0):
        """Returns the pass's counts, without those that are zero."""
        done = self.deployment.crawl("--json", *options, self.name, status=status)
        self.log = done.stderr
        counts = json.loads(done.stdout or "{}").get(self.name, {})
        return {name: count for name, count in counts.items() if count}

    def delta(self, status=0):
        return self.full("--quick", status=status)

    def peak_memory(self):
        """Runs a full import, and returns the most kilobytes that one of its processes held."""
        measure = (
            "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
            "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
        )
        command = self.deployment.command("indexer", "crawl", self.name)
        environment = self.deployment.environment
        environment["ASAN_OPTIONS"] += ":quarantine_size_mb=1"
        output = subprocess.check_output([sys.executable, "-c", measure, *command], env=environment)
        return int(output.split()[-1])

    def problems(self):
        done = self.deployment.run("indexer", "status", "--json", self.name, status=None)
        [source] = json.loads(done.stdout)["sources"]
        return {item["path"].split("/", 1)[1]: item["reason"] for item in source["problems"]}

    def records(self, fields="*"):
        """What somebody may find, by record id, without the fields that every document has."""
        found = self.deployment.solr.documents(
            self.deployment.collection,
            fq=[f'source:"{self.name}"', f'-allow_token_document:"{NOBODY}"'],
            fl=f"record_id,{fields}",
        )
        common = ("id", "source", "record_id", "_version_")
        return {
            document["record_id"]: {k: v for k, v in document.items() if k not in common}
            for document in found
        }

    def values(self, field):
        return {key: record.get(field) for key, record in self.records(field).items()}

    def call(self, path=None, **parameters):
        path = path or f"{self.deployment.collection}/dataimport"
        return requests.get(
            f"{self.deployment.indexer_url}/solr/{path}",
            params=parameters,
            auth=("", self.deployment.keys["admin"]),
        )

    def messages_when_idle(self):
        def idle():
            answer = self.call().json()
            return answer["status"] == "idle" and answer["statusMessages"]

        return wait_until(idle, "the import's end")

    def command(self, command, **parameters):
        answer = self.call(command=command, **parameters)
        assert answer.status_code == 200, answer.text
        assert answer.json()["importResponse"] == ""
        return self.messages_when_idle()
