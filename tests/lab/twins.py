"""The judge of a trimmed answer: the same request to an index of only the user's documents."""

import functools
import json
import re

import requests

from lab.deployment import Deployment
from lab.process import TOP

FIXTURE = TOP / "tests/data/search"
USER = "twin-alice"
HANDLERS = "/def, /app, /inv, /edis, /tvrh, /elevate, /faceted"
UNCOMPARED = {"responseHeader", "score", "maxScore", "_version_"}


@functools.cache
def principals(domain):
    """The lab's stand-ins for the fixture's principals."""
    user = domain.add_user(USER)
    return {"AD:alice": f"AD:{user}", "AD:staff": f"AD:{domain.add_group('twin-staff', [USER])}"}


def fixture_documents(domain):
    text = (FIXTURE / "docs.json").read_text()
    for name, principal in principals(domain).items():
        text = text.replace(name, principal)
    return json.loads(text)


def visible(documents):
    return [
        document | ({"kids": visible(document["kids"])} if "kids" in document else {})
        for document in documents
        if document["id"].startswith("v")
    ]


def comparable(value, key=None):
    """Drops scores, token fields, facet values with a count of zero, and the order of ties."""
    if isinstance(value, dict):
        if key == "facet_fields":
            return {name: _counted(counts) for name, counts in value.items()}
        kept = {
            name: comparable(member, name)
            for name, member in value.items()
            if name not in UNCOMPARED and "_token_" not in name
        }
        return {name: member for name, member in kept.items() if (name, member) != ("pivot", [])}
    if key == "suggestions" and all(isinstance(item, dict) for item in value):
        return sorted(value, key=lambda item: (-item["weight"], item["term"]))
    if isinstance(value, list):
        return [comparable(item) for item in value if not _is_empty_bucket(item)]
    return value


def _counted(counts):
    if isinstance(counts, dict):
        return {value: count for value, count in counts.items() if count}
    return [pair for pair in zip(counts[::2], counts[1::2], strict=True) if pair[1]]


def _is_empty_bucket(item):
    return (
        isinstance(item, dict)
        and item.get("count") == 0
        and isinstance(item.get("val", item.get("value")), str)
    )


def _content(answer):
    try:
        return comparable(answer.json())
    except ValueError:
        return answer.content


def _difference(ours, theirs):
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            if ours[key] != theirs[key]:
                return f"{key}: {_difference(ours[key], theirs[key])}"
    return f"{ours!s:.400} is not {theirs!s:.400}"


class Twins:
    """Two collections, and a proxy before the one that also holds the hidden documents."""

    def __init__(self, solr, domain, name, documents, conf=FIXTURE / "conf", **layout):
        self.solr, self.name, self.twin = solr, name, f"{name}-visible"
        for collection, content in ((name, documents), (self.twin, visible(documents))):
            solr.create_collection(collection, conf, **layout)
            solr.update(collection, content)
        self.deployment = Deployment(solr, name, domain)
        self.deployment.sections["proxy"]["handlers"] = HANDLERS
        self.deployment.serve()
        self.url = f"{self.deployment.proxy_url}/solr/{name}"
        self.key = self.deployment.keys["frontend"]
        self.session = requests.Session()

    def close(self):
        self.deployment.close()
        self.solr.drop_collection(self.name)
        self.solr.drop_collection(self.twin)

    def _send(self, root, collection, sample, extra, **options):
        path = sample.get("path", "/select")
        url = root + (path if path.startswith("/api") else f"/solr/CORE{path}")
        given = [(name, str(value).replace("CORE", collection)) for name, value in sample["params"]]
        how, body, query = sample.get("how", "get"), sample.get("body"), given + extra
        if body is not None:
            options["data"] = body if isinstance(body, str) else json.dumps(body)
            options["headers"] = {"Content-Type": "application/json"}
        elif how == "multi":
            options["files"], query = [(name, (None, value)) for name, value in given], extra
        elif how != "get":
            options["data"], query = (query, []) if how == "allform" else (given, extra)
        method = "GET" if how == "getbody" or (how, body) == ("get", None) else "POST"
        url = url.replace("CORE", collection)
        return self.session.request(method, url, params=query, timeout=120, **options)

    def trimmed(self, sample):
        root, user = self.deployment.proxy_url, [("username", USER)]
        return self._send(root, self.name, sample, user, auth=("", self.key))

    def get(self, path="/select", **parameters):
        """Through the proxy. "__" in a name stands for a dot."""
        params = [(name.replace("__", "."), value) for name, value in parameters.items()]
        return self.trimmed({"path": path, "params": params})

    def fault(self, sample):
        """Says how the proxy's answer misses the sample's expectation, or returns None."""
        ours = self.trimmed(sample)
        supplied = json.dumps(sample["params"]) + json.dumps(sample.get("body"))
        words = re.findall(r"secret\w*|AD:[\w-]+|__nosecurity__|\w+_token_|trimgate\.", ours.text)
        if leaked := [word for word in words if word not in supplied]:
            return f"leaks {leaked}"
        expect = sample.get("expect", "answer")
        if expect == "answer-or-refuse" and 400 <= ours.status_code < 500:
            return None
        theirs = self._send(self.solr.url.removesuffix("/solr"), self.twin, sample, [])
        if not theirs.ok and expect != "success":
            return f"answers where Solr says {theirs.text[:300]}" if ours.ok else None
        if not ours.ok or _content(ours) != _content(theirs):
            return f"{ours.status_code}: {_difference(_content(ours), _content(theirs))}"
        return None

    def faults(self, samples):
        """Returns a report of the samples that miss their expectations, empty if none does."""
        return "\n".join(
            f"{sample.get('name') or sample}: {fault}"
            for sample in samples
            if (fault := self.fault(sample))
        )
