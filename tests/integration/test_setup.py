"""The first run: init and setup."""

import configparser
import os
import re
import shutil
import subprocess

import pytest

from lab.deployment import Deployment
from lab.forest import trusted_forest
from lab.process import lab_folder
from lab.samba_host import PASSWORD
from lab.solr import CONFIGSET
from lab.solr_cloud import shared_cloud


@pytest.fixture(params=["solr", "solr10", 9, 10])
def any_solr(request):
    """Standalone, then SolrCloud."""
    is_cloud = isinstance(request.param, int)
    solr = shared_cloud(request.param) if is_cloud else request.getfixturevalue(request.param)
    solr.wait()
    return solr


def drop(solr, name):
    if hasattr(solr, "urls"):
        solr.admin("DELETE", name=name)
    else:
        solr.drop_collection(name)


def test_setup_creates_a_collection_and_can_be_repeated(any_solr, share, name):
    deployment = Deployment(any_solr, name)
    deployment.add_source(share)
    share.write("note.txt", "lighthouse")
    layout = ["--shards", "2"] if hasattr(any_solr, "urls") else []

    assert "Created" in deployment.run("indexer", "setup", *layout).stdout
    deployment.crawl()
    assert deployment.run("indexer", "setup").stdout == f"The collection {name} is ready.\n"
    assert len(any_solr.documents(name, q="lighthouse")) == 1
    if layout:
        assert len(any_solr.status()["collections"][name]["shards"]) == 2
    drop(any_solr, name)
    deployment.close()


def conf_with(name, fields, solrconfig=""):
    """A schema with nothing of ours, and types under other names."""
    conf = shutil.copytree(CONFIGSET, lab_folder(name) / "conf")
    (conf / "managed-schema.xml").write_text(f"""<schema name="theirs" version="1.6">
        <uniqueKey>id</uniqueKey>
        <fieldType name="word" class="solr.StrField"/>
        <fieldType name="long" class="solr.LongPointField" docValues="true"/>
        <field name="id" type="word"/><field name="_version_" type="long"/>{fields}</schema>""")
    (conf / "solrconfig.xml").write_text(f"""<config>
        <luceneMatchVersion>9.0</luceneMatchVersion>{solrconfig}
        <updateHandler><updateLog/></updateHandler>
        <requestHandler name="/select" class="solr.SearchHandler"/></config>""")
    return conf


def test_setup_adds_only_what_a_collection_lacks(solr, share, name):
    fields = """<field name="author" type="word"/><dynamicField name="tit*" type="word"/>
        <dynamicField name="*" type="word" indexed="false" stored="false"/>"""
    solr.create_collection(name, conf_with(name, fields))
    solr.update(name, [{"id": "theirs", "author": "Ann Lee", "title": "Old"}])
    deployment = Deployment(solr, name)
    deployment.add_source(share)
    share.write("note.txt", "lighthouse")

    added = set(re.findall(r"Added the field (\S+)", deployment.run("indexer", "setup").stdout))
    deployment.crawl()

    assert {"allow_token_*", "deny_token_*", "content", "modified"} <= added
    assert not added & {"author", "title"}
    assert "Added" not in deployment.run("indexer", "setup").stdout
    assert len(solr.documents(name, q='content:lighthouse author:"Ann Lee"')) == 2
    deployment.close()


def test_setup_names_the_snippets_for_a_schema_that_is_edited_by_hand(solr, name):
    conf = conf_with(name, "", '<schemaFactory class="ClassicIndexSchemaFactory"/>')
    (conf / "managed-schema.xml").rename(conf / "schema.xml")
    solr.create_collection(name, conf)

    assert (
        "paste in token-fields.xml"
        in Deployment(solr, name).run("indexer", "setup", status=1).stderr
    )


def test_setup_says_what_to_copy_when_it_cannot_write_solrs_folder(solr, name):
    solr.wait()
    deployment = Deployment(solr, name)
    script = f'mount --bind -o ro {solr.home} {solr.home} && exec "$@"'
    command = [
        "unshare",
        "--mount",
        "sh",
        "-c",
        script,
        "sh",
        *deployment.command("indexer", "setup"),
    ]
    done = subprocess.run(command, capture_output=True, text=True, env=deployment.environment)
    source, target = re.search(r"copy the folder (\S+) to (\S+) on", done.stderr).groups()
    shutil.copytree(source, target)

    assert done.returncode == 1
    assert "Created" in deployment.run("indexer", "setup").stdout
    deployment.close()


@pytest.fixture
def init(domain, name):
    """Runs init for the file init.conf."""
    trusted_forest(domain)  # It brings the lab's DNS server.
    tools = Deployment(None, name)

    def run(*arguments, typed=""):
        program = f"{os.environ['TRIMGATE_BIN']}/trimgate-indexer"
        return subprocess.run(
            [program, "-c", run.conf, "init", *arguments],
            input=typed,
            capture_output=True,
            text=True,
            env=tools.environment,
            start_new_session=True,
        )

    run.conf = lab_folder(name) / "new/trimgate.conf"
    yield run
    tools.close()


def test_init_finds_the_domain_and_keeps_secrets_private(init):
    done = init(
        "Lab.Test", r"\\fs1.lab.test\Büro #1\2027", "--crawl-user", "crawler", typed=f"{PASSWORD}\n"
    )
    conf = configparser.ConfigParser(interpolation=None)
    conf.read(init.conf)
    folder = init.conf.parent

    assert done.returncode == 0, done.stderr
    assert conf["domain LAB"]["url"] == "ldaps://dc1.lab.test"
    assert conf["domain LAB"]["user"] == "trimgate-ldap@lab.test"
    assert dict(conf["source buro__1"]) == {
        "url": "smb://fs1.lab.test/B%C3%BCro%20%231/2027",
        "user": r"LAB\crawler",
        "password_file": "crawler.password",
    }
    assert (folder / "directory.password").read_text() == f"{PASSWORD}\n"
    assert f"into {folder}/crawler.password" in done.stdout
    assert len({key.read_text() for key in folder.glob("*.key")}) == 3
    assert [file for file in folder.iterdir() if file.stat().st_mode & 0o007] == [init.conf]


def test_init_replaces_no_file(init):
    init.conf.parent.mkdir()
    kept = init.conf.with_name("frontend.key")
    kept.write_text("ours")
    assert init("lab.test", "//fs1/a").returncode == 0
    first = init.conf.read_text()

    assert "exists; edit it" in init("lab.test", "//fs1/b").stderr
    assert (init.conf.read_text(), kept.read_text()) == (first, "ours")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["LAB", "//fs1/a"], "give the domain's full DNS name"),
        (["lab.test"], "name a domain and a share"),
        (["lab.test", r"\fs1a"], "put backslashes in single quotes"),
        (["lab.test", "//fs1/a", "--solr", "solr:8983"], "--solr must look like"),
        (["lab.test", "//fs1/a", "--crawl-user", "a\nshare_users = any"], "must be one line"),
    ],
)
def test_init_refuses_a_mistake_and_writes_nothing(init, arguments, message):
    done = init(*arguments)

    assert done.returncode != 0 and message in done.stderr
    assert not init.conf.parent.exists()
