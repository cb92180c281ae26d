"""A full import of a million rows, against posting the same documents as ready-made JSON batches.

Arguments: the number of rows, and the database (mariadb, postgresql or sqlite).
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import requests

from lab.databases import SERVERS
from lab.deployment import Deployment
from lab.imports import Import
from lab.solr import Solr

BATCH, SENDERS, WARM_UP_ROWS, GROUPS = 1000, 2, 100_000, 200


def fill(database, rows):
    database.execute(f"""
        {"SET sql_mode = 'PIPES_AS_CONCAT';" if database.kind == "mariadb" else ""}
        CREATE TABLE item (id integer PRIMARY KEY, name text, content text, size integer,
                           modified timestamp, allow_token_document text);
        INSERT INTO item SELECT seq, 'item ' || seq, 'a plain row about word' || seq % 5003
            || ' and word' || seq % 70001 || ' with some more text to index', seq % 9973,
            '2020-01-31 12:00:00', 'group' || seq % {GROUPS} FROM {database.numbers(rows)}""")


def source_of(solr, database, collection, rows):
    solr.create_collection(collection)
    source = Import(Deployment(solr, collection), "items", database)
    source.configure(f'<entity name="item" query="select * from item where id &lt;= {rows}"/>')
    return source


def model_documents(solr, collection):
    """One imported document of each group, with its tokens."""
    levels = ("document", "share", "parent")
    fields = ["*", *(f"{side}_token_{level}" for side in ("allow", "deny") for level in levels)]
    fields += [
        f"allow_token_{kind}{end}" for kind in ("compiled", "entry") for end in ("", "_rule")
    ]
    by_group = {
        number % GROUPS: solr.documents(collection, q=f"record_id:{number}", fl=",".join(fields))[0]
        for number in range(1, GROUPS + 1)
    }
    return {group: document | {"_version_": 0} for group, document in by_group.items()}


def batches(models, rows):
    def document(number):
        return models[number % GROUPS] | {
            "id": f"items:{number * 0x9E3779B97F4A7C15F39CC0605CEDC835 % 2**128:032x}",
            "record_id": str(number),
            "name": f"item {number}",
            "content": f"a plain row about word{number % 5003} and word{number % 70001}"
            " with some more text to index",
            "size": number % 9973,
        }

    return [
        json.dumps([document(n + 1) for n in range(start, min(start + BATCH, rows))]).encode()
        for start in range(0, rows, BATCH)
    ]


def time_posting(solr, bodies):
    def post(body):
        url = f"{solr.url}/posted/update"
        requests.post(url, body, headers={"Content-Type": "application/json"}).raise_for_status()

    solr.create_collection("posted")
    start = time.monotonic()
    with ThreadPoolExecutor(SENDERS) as senders:
        list(senders.map(post, bodies))
    solr.update("posted", {"commit": {}})
    return time.monotonic() - start


def main():
    rows = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    kind = sys.argv[2] if len(sys.argv) > 2 else "mariadb"
    solr = Solr(heap="1g", warm_up_quickly=False)
    database = SERVERS[kind]().create("bench")
    fill(database, rows)
    source_of(solr, database, "warm", WARM_UP_ROWS).full()
    bodies = batches(model_documents(solr, "warm"), rows)

    source = source_of(solr, database, "imported", rows)
    start = time.monotonic()
    peak = source.peak_memory()
    imported = time.monotonic() - start
    posted = time_posting(solr, bodies)
    for collection in "imported", "posted":
        assert solr.call(f"{collection}/select", q="*:*", rows=0)["response"]["numFound"] == rows
    print(f"{rows} rows of {kind}; the target ratio is at least 0.8")
    print(f"import {rows / imported:.0f}/s, its largest process {peak / 1024:.0f} MB")
    print(f"{SENDERS} senders of JSON {rows / posted:.0f}/s  ratio {posted / imported:.2f}")


if __name__ == "__main__":
    main()
