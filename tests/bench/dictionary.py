"""The time and memory that the proxy's dictionary takes at a million distinct tokens."""

import argparse
import time
from statistics import median

from bench.serving import megabytes
from lab.deployment import Deployment
from lab.domain import Domain
from lab.operating import collection_metric
from lab.process import wait_until
from lab.solr import Solr
from lab.tokens import document, found, guarded_rule

RULES_PER_DOCUMENT = 5
GROUPS = 20000
BATCH = 25000
COMMITS = 7


def fill(solr, tokens):
    for start in range(0, tokens, BATCH):
        numbers = range(start, min(tokens, start + BATCH))
        rules = [guarded_rule(n, f"+AD:S-1-5-21-1-2-3-{n % GROUPS}") for n in numbers]
        places = range(0, len(rules), RULES_PER_DOCUMENT)
        batch = [document(str(start + at), *rules[at : at + RULES_PER_DOCUMENT]) for at in places]
        solr.call("files/update", batch)
    solr.update("files", [])


def seconds(action):
    began = time.monotonic()
    action()
    return time.monotonic() - began


def follow_one_commit(deployment, number, searches):
    """Returns the seconds from the commit until its new token works."""

    def is_found():
        answer = deployment.search("svc", q=f"id:new{number}")
        searches.append(answer.elapsed.total_seconds())
        return found(answer)

    deployment.solr.update("files", [document(f"new{number}", guarded_rule(number))])
    return seconds(lambda: wait_until(is_found, "the new token"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tokens", type=int, default=1000000)
    tokens = parser.parse_args().tokens

    solr, domain = Solr(heap="1g", warm_up_quickly=False), Domain()
    solr.create_collection("files")
    fill(solr, tokens)
    deployment = Deployment(solr, "files", domain)
    deployment.start("authority")
    loading = seconds(lambda: deployment.start("proxy"))
    searches = []
    delays = [follow_one_commit(deployment, number, searches) for number in range(COMMITS)]
    pid = deployment.servers["proxy"].pid

    print(f"Tokens: {collection_metric(deployment, 'dictionary_tokens'):.0f}")
    print(f"Start, reading them all: {loading:.1f} s")
    print(f"Dictionary: {collection_metric(deployment, 'dictionary_bytes') / 2**20:.0f} MB")
    print(f"Proxy: {megabytes(pid):.0f} MB, at its peak {megabytes(pid, 'VmHWM'):.0f} MB")
    print(f"New token after a commit: median {median(delays):.2f} s, worst {max(delays):.2f} s")
    print(f"Slowest search meanwhile: {max(searches) * 1000:.0f} ms")
    deployment.close()


if __name__ == "__main__":
    main()
