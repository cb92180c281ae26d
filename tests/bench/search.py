"""Searches through the proxy, beside unfiltered Solr and ManifoldCF's filter sent as text."""

import argparse
import functools
import http.client
import itertools
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import mean, median
from urllib.parse import urlencode

from bench import acl_shapes
from lab.deployment import Deployment
from lab.manifoldcf import classic_filter
from lab.solr import Solr

SHAPES = {"zipf": acl_shapes.Zipf, "company": acl_shapes.Company}
WORDS = [f"w{number}" for number in range(5000)]
# For each number of groups: the most against unfiltered, the least warm and cold speed-ups.
TARGETS = {20: (1.2, 1, 2), 200: (1.5, 4, 3), 1000: (2, 12, 5)}
CROWD = 500
BATCH = 5000


def fill(solr, shape, random, count):
    files = [acl_shapes.file_fields(acl) for acl in shape.files]
    shares = [acl_shapes.share_fields(acl) for acl in shape.shares]

    def document(number):
        file, share = shape.place()
        text = " ".join(random.choices(WORDS, k=12))
        return {"id": str(number), "content": text} | files[file] | shares[share]

    def send(start):
        solr.call("files/update", [*map(document, range(start, min(count, start + BATCH)))])

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(send, range(0, count, BATCH)))
    solr.update("files", [])
    return document


class Searcher:
    """One kept-alive connection to each server. A way of searching is one of its methods."""

    def __init__(self, deployment):
        self.deployment = deployment
        self.to_solr = http.client.HTTPConnection("127.0.0.1", deployment.solr.port)
        self.to_proxy = http.client.HTTPConnection("127.0.0.1", deployment.ports["proxy"])
        self.headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Authorization": f"Bearer {deployment.keys['frontend']}",
        }

    def _search(self, connection, words, more):
        body = f"fl=id&echoParams=none&q={'+'.join(words)}&".encode() + more
        began = time.perf_counter()
        connection.request("POST", "/solr/files/select", body, self.headers)
        answer = connection.getresponse().read()
        return time.perf_counter() - began, json.loads(answer)["response"]["numFound"]

    def unfiltered(self, _, words):
        return self._search(self.to_solr, words, b"")

    def proxy(self, user, words):
        return self._search(self.to_proxy, words, f"username={user}".encode())

    def boolean(self, user, words):
        return self._search(self.to_solr, words, boolean_filter(self.deployment, user))


@functools.cache
def boolean_filter(deployment, user):
    return urlencode({"fq": classic_filter(deployment.ask_authority(user).text)}).encode()


def milliseconds(ways, user, random):
    """One search each way, for other words, so that none finds another's result cached."""
    return [1000 * way(user, random.sample(WORDS, 2))[0] for way in ways]


def measure_warm(searcher, size, random):
    ways, user = [searcher.unfiltered, searcher.proxy, searcher.boolean], f"u{size}-0"
    assert searcher.proxy(user, WORDS[:9])[1] == searcher.boolean(user, WORDS[:9])[1]
    rounds = [milliseconds(ways, user, random) for _ in range(600)][300:]
    plain, ours, theirs = map(median, zip(*rounds, strict=True))
    most, least, _ = TARGETS[size]
    print(
        f"Warm, {size} groups: {ours:.2f} ms; {ours / plain:.2f}x unfiltered (at most {most}); "
        f"{theirs / ours:.1f}x faster than the boolean filter (at least {least})"
    )


def measure_cold(searcher, size, users, random, commit):
    commit()
    ways = [searcher.proxy, searcher.boolean]
    rounds = [milliseconds(ways, f"u{size}-{number}", random) for number in range(users)]
    ours, theirs = map(mean, zip(*rounds, strict=True))
    print(
        f"First after a commit, {size} groups: {ours:.1f} ms; "
        f"{theirs / ours:.1f}x faster than the boolean filter (at least {TARGETS[size][2]})"
    )


def crowd_rate(deployment, way, users, seconds, commit):
    ending = threading.Event()

    def search(seed):
        searcher, random, count = Searcher(deployment), Random(seed), 0
        while not ending.is_set():
            way(searcher, random.choice(users), random.sample(WORDS, 2))
            count += 1
        return count

    began = time.monotonic()
    with ThreadPoolExecutor(8) as pool:
        counts = pool.map(search, range(8))
        while time.monotonic() - began < seconds:
            commit()
            time.sleep(2)
        ending.set()
    return sum(counts) / (time.monotonic() - began)


def measure_crowd(deployment, users, seconds, commit):
    for user in users:
        boolean_filter(deployment, user)
    ours = crowd_rate(deployment, Searcher.proxy, users, seconds, commit)
    theirs = crowd_rate(deployment, Searcher.boolean, users, seconds, commit)
    print(
        f"{len(users)} users, a commit every 2 s: {ours:.0f} searches/s; "
        f"{ours / theirs:.1f}x the boolean filter (at least 4)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shape", choices=SHAPES, default="zipf")
    parser.add_argument("--documents", type=int, default=1000000)
    parser.add_argument("--cold-users", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=10)
    options = parser.parse_args()
    random = Random(7)
    shape = SHAPES[options.shape](random)

    # The boolean filter needs this from 170 tokens on.
    more_clauses = {"SOLR_OPTS": "-Dsolr.max.booleanClauses=20000"}
    solr = Solr(heap="3g", warm_up_quickly=False, environment=more_clauses)
    solr.create_collection("files")
    document = fill(solr, shape, random, options.documents)
    numbers = itertools.count(options.documents)

    def commit():
        solr.update("files", [document(next(numbers))])

    sizes = itertools.islice(itertools.cycle(TARGETS), CROWD)
    users = {f"u{size}-{place // len(TARGETS)}": size for place, size in enumerate(sizes)}
    rows = [
        f"{user},{'|'.join(f'{acl_shapes.PREFIX}{group}' for group in shape.user(size))}\n"
        for user, size in users.items()
    ]
    deployment = Deployment(solr, "files")
    (deployment.folder / "users.csv").write_text("user,tokens\n" + "".join(rows))
    deployment.sections[f"users {acl_shapes.GROUP}"] = {"file": "users.csv"}
    deployment.serve()

    print(f"{options.documents} documents, shape {options.shape}")
    searcher = Searcher(deployment)
    for _ in range(4000):
        milliseconds([searcher.unfiltered, searcher.proxy], "u200-1", random)
    for size in TARGETS:
        measure_warm(searcher, size, random)
    for size in TARGETS:
        measure_cold(searcher, size, options.cold_users, random, commit)
    measure_crowd(deployment, list(users), options.seconds, commit)
    deployment.close()


if __name__ == "__main__":
    main()
