"""explain and verify, on one share that holds each kind of answer."""

import json

import pytest

from lab import descriptors as nt
from lab.deployment import Deployment
from lab.descriptors import EVERYONE, allow, deny
from lab.file_server import NT_AND_POSIX

UNC = "\\\\fs1.lab.test\\why"


@pytest.fixture(scope="module")
def office(solr, domain, file_server):
    sids = {user: domain.add_user(user) for user in ("eve", "max", "gone")}
    sids["clerks"] = domain.add_group("clerks", ["eve"])
    sids["office"] = domain.add_group("office", ["clerks"])
    domain.modify("gone", "userAccountControl", "514")
    share = file_server.add_share("why")
    acls = {
        "Plans/Q3 #1.txt": [allow(sids["office"], flags=nt.INHERITED)],
        "denied": [deny(sids["clerks"]), allow(EVERYONE)],
        "changing": [allow(sids["eve"])],
        "users": [allow("S-1-5-32-545")],
        "~$lock.docx": [allow(EVERYONE)],
    }
    for path, entries in acls.items():
        share.write(path)
        share.set_acl(path, entries)
    posix = file_server.add_share("why-posix", NT_AND_POSIX)
    posix.write("shut/open")
    posix.write("unmapped")
    posix.write("in doubt")
    posix.set_acl("in doubt", [deny("S-1-5-64-10"), allow(EVERYONE)], owner=sids["max"])
    posix.set_acl("shut", [allow(sids["max"])], owner=sids["max"])
    posix.set_acl("shut/open", [allow(EVERYONE)], owner=sids["max"])
    posix.set_acl("unmapped", [allow(sids["clerks"]), deny(sids["max"])], owner=sids["eve"])

    solr.create_collection("why")
    deployment = Deployment(solr, "why", domain)
    deployment.add_source(share)
    deployment.add_source(posix, permissions="auto")
    deployment.crawl()
    deployment.serve()
    deployment.share, deployment.sids = share, sids
    yield deployment
    deployment.close()


@pytest.fixture
def changed(office):
    """The file "changing" passes from eve to max behind the index's back."""
    office.share.set_acl("changing", [allow(office.sids["max"])])
    yield
    office.share.set_acl("changing", [allow(office.sids["eve"])])


def explain(office, user, path):
    return json.loads(office.run("indexer", "explain", "--json", user, path).stdout)


def gate(report, name):
    return next(gate for gate in reversed(report["live"]["gates"]) if gate["gate"] == name)


@pytest.mark.parametrize(
    "path", [f"{UNC}\\Plans\\Q3 #1.txt", "smb://FS1.lab.test/why/plans/q3%20%231.txt"]
)
def test_a_found_file_shows_the_chain_of_groups(office, path):
    report = explain(office, "eve", path)
    assert report["visible"] is report["index_is_current"] is True
    entry = gate(report, "READ_DATA")["entry"]
    assert (entry["effect"], entry["name"], entry["inherited"]) == ("allow", "LAB\\office", True)
    assert entry["chain"] == ["LAB\\eve", "LAB\\clerks", "LAB\\office"]


def test_a_local_group_ends_the_chain(office):
    entry = gate(explain(office, "max", f"{UNC}\\users"), "READ_DATA")["entry"]
    assert entry["chain"] == ["LAB\\max", "LAB\\Domain Users", "BUILTIN\\Users"]


@pytest.mark.parametrize(
    ("user", "path", "words"),
    [
        ("eve", "\\denied", "deny LAB\\clerks (LAB\\eve > LAB\\clerks)"),
        ("max", "\\Plans\\Q3 #1.txt", "no entry allows this user"),
        ("eve", "-posix\\in doubt", "whose holders are not known"),
        ("eve", "\\~$lock.docx", "is skipped"),
        ("eve", "\\absent", "No such file"),
        ("eve", "-posix\\shut\\open", "TRAVERSE on \\\\fs1.lab.test\\why-posix\\shut"),
        ("eve", "-posix\\unmapped", "a deny follows an allow"),
        ("eve", "-elsewhere\\f", "no source covers"),
        ("gone", "\\users", "disabled"),
        ("stranger", "\\users", "no account"),
    ],
)
def test_the_first_line_says_why_a_file_is_hidden(office, user, path, words):
    first, *_ = office.run("indexer", "explain", user, UNC + path).stdout.splitlines()
    assert first.startswith("Hidden: ")
    assert words in first
    assert explain(office, user, UNC + path)["visible"] is False


def test_the_live_acl_is_set_against_the_indexed_one(office, changed):
    eve, max_ = (explain(office, user, f"{UNC}\\changing") for user in ("eve", "max"))
    assert (eve["visible"], eve["live"]["allows"], eve["index_is_current"]) == (True, False, False)
    assert (max_["visible"], max_["live"]["allows"]) == (False, True)
    text = office.run("indexer", "explain", "eve", f"{UNC}\\changing").stdout
    assert "The indexed rules, which allow this user" in text
    assert "allow LAB\\eve" in text


def test_status_counts_what_only_the_posix_rules_hide(office):
    text = office.run("indexer", "status", "why-posix").stdout
    assert "only the POSIX rules hide it" in text
    assert "unmapped" in text


def verify(office, *arguments, status):
    password = office.folder / "lab.password"
    users = ["LAB\\eve", password, "max@lab.test", password]
    return office.run("indexer", "verify", *arguments, *users, status=status)


def test_verify_passes_when_searches_equal_opens(office, monkeypatch):
    monkeypatch.delitem(office.sections, "source why-posix")
    report = json.loads(verify(office, "--json", status=0).stdout)
    assert (report["pairs"], report["disagreements"]) == (8, [])
    assert "Compared 4 pairs" in verify(office, "--sample=2", status=0).stdout


def test_verify_lists_each_disagreement(office, changed):
    lines = verify(office, status=1).stdout.splitlines()
    assert f"SHOWN WRONGLY to LAB\\eve: {UNC}\\changing" in lines
    assert f"hidden wrongly from max@lab.test: {UNC}\\changing" in lines


def test_verify_tells_a_wrong_password_from_a_refused_file(office):
    wrong = office.folder / office.write_secret("wrong", "Wrong-passw0rd")
    assert (
        "logging in as LAB\\eve"
        in office.run("indexer", "verify", "LAB\\eve", wrong, status=1).stderr
    )
