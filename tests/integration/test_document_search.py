"""Documents on a share, from the crawl to a search through the proxy."""

import json

from lab.descriptors import allow
from lab.documents.compound import compound
from lab.documents.modern import docx, endless_pdf
from lab.documents.samples import AUTHOR, SAMPLES, TITLE


def test_searches_inside_each_format(deployment, domain, share, name):
    domain.add_user(name)
    for kind, sample in SAMPLES.items():
        share.write(f"{kind}.misnamed", sample.content)
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    found = {doc["name"]: doc for doc in deployment.documents(name, q="lighthouse")}
    assert len(found) == len(SAMPLES)
    for kind, sample in SAMPLES.items():
        document = found[f"{kind}.misnamed"]
        assert document["content_type"] == sample.content_type
        if sample.is_named:
            assert (document["title"], document["author"]) == (TITLE, AUTHOR)
    assert deployment.paths(name, q="予算") == {"utf-16.misnamed", "shift-jis.misnamed"}


def reasons(deployment):
    [source] = json.loads(deployment.run("indexer", "--json", "status").stdout)["sources"]
    return {
        problem["path"].rpartition("\\")[2]: problem["reason"] for problem in source["problems"]
    }


def test_failed_files_are_found_by_name_and_not_read_again(deployment, domain, share, name):
    reader = domain.add_user(name)
    domain.add_user(f"{name}x")
    failures = {
        "hang": (endless_pdf(), "extract_timeout"),
        "locked": (compound({"EncryptedPackage": b"x"}), "encrypted"),
        "broken": (docx("lighthouse")[:-30], "damaged"),
        "long": (b"word " * 1000 + b"lighthouse", "max_text_size"),
    }
    for path, (content, _) in failures.items():
        share.write(path, content)
        share.set_acl(path, [allow(reader)])
    settings = deployment.sections["indexer"]
    settings |= {"extract_timeout": "5s", "max_text_size": "1KB"}
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    assert deployment.paths(name, q=" ".join(failures), **{"q.op": "OR"}) == failures.keys()
    assert deployment.paths(f"{name}x") == set()
    told = reasons(deployment)
    assert [path for path, (_, cause) in failures.items() if cause not in told[path]] == []

    def versions():
        documents = deployment.solr.documents(name, fl="name,_version_")
        return {(document["name"], document["_version_"]) for document in documents}

    before = versions()
    deployment.crawl()
    assert versions() == before
    assert reasons(deployment) == told

    share.write("broken", docx("lighthouse"))
    settings["max_text_size"] = "1MB"
    deployment.crawl()
    assert {path for path, _ in versions() - before} == {"broken", "long"}
    assert deployment.paths(name, q="lighthouse") == {"broken", "long"}
    assert reasons(deployment).keys() == {"hang", "locked"}


def test_an_oversized_file_is_found_by_name(deployment, domain, share, name):
    domain.add_user(name)
    share.write("Q3_budget-final.txt", "lighthouse " * 1000)
    deployment.sections["indexer"]["max_file_size"] = "1KB"
    deployment.add_source(share)
    deployment.crawl()
    deployment.serve()

    assert deployment.paths(name, q="budget") == {"Q3_budget-final.txt"}
    assert deployment.paths(name, q="lighthouse") == set()
    assert "max_file_size" in reasons(deployment)["Q3_budget-final.txt"]
