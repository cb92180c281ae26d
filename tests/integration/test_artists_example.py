"""The shipped example, with no directory at all."""

import configparser
import shutil

import pytest

from lab.deployment import Deployment
from lab.process import TOP, wait_until

EXAMPLE = TOP / "examples/artists"


@pytest.fixture
def example(solr, name):
    """The example as it is shipped, but for the lab's ports and collection."""
    solr.create_collection(name)
    deployment = Deployment(solr, name)
    shutil.copytree(EXAMPLE, deployment.folder, dirs_exist_ok=True)
    shipped = configparser.ConfigParser()
    shipped.read(EXAMPLE / "trimgate.conf")
    deployment.sections = {
        section: {
            key: deployment.sections.get(section, {}).get(key, value)
            for key, value in shipped[section].items()
        }
        for section in shipped.sections()
    }
    yield deployment
    deployment.close()
    solr.drop_collection(name)


def test_users_find_the_artists_of_their_genres(example):
    def names(user, q):
        return sorted(artist["name"] for artist in example.documents(user, q=q))

    example.crawl()
    example.serve()
    assert names("ann", "Chris") == ["Chris Martin"]
    assert names("bob", "Chris") == ["Chris Stapleton"]
    assert names("ann", "*:*") == ["Chris Martin", "Debbie Harry", "Dolly Parton", "Joey Ramone"]
    assert example.search("eve").status_code == 403
    with open(example.folder / "users.csv", "a") as users:
        users.write("eve,jazz\n")
    wait_until(lambda: example.search("eve").ok, "the new user")
    assert names("eve", "*:*") == ["Miles Davis"]
