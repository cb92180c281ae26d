"""Search results against real opens, over random users and files from two forests."""

from random import Random

import pytest

from lab import random_tree
from lab.deployment import Deployment
from lab.domain import DOMAIN_LOCAL
from lab.file_server import NT_AND_POSIX, NT_ONLY, POSIX_ONLY
from lab.forest import trusted_forest
from lab.manifoldcf import classic_filter

ORPHAN = "S-1-5-21-9-9-9-1234"
BUILTIN_USERS = "S-1-5-32-545"


class Company(random_tree.Population):
    """Both forests' accounts, joined by groups of every scope."""

    def __init__(self, domain, file_server):
        random, other = Random(3), trusted_forest(domain)
        super().__init__(domain, random, "home", users=11, groups=9)
        abroad = random_tree.Population(other, random, "abroad", users=5, groups=3)
        self.domains = dict.fromkeys(self.users, domain) | dict.fromkeys(abroad.users, other)
        self.users |= abroad.users
        self.groups |= abroad.groups
        self.sids += abroad.sids + [BUILTIN_USERS]
        for number, host in enumerate([domain, domain, other]):
            self.sids += [host.add_group(f"resource{number}", kind=DOMAIN_LOCAL)] * 2
            for guest in ("home-group2", f"abroad-group{number}", f"abroad-user{number + 2}"):
                foreign = guest.startswith("home") == (host is other)
                host.add_member(
                    f"resource{number}", (self.users | self.groups)[guest] if foreign else guest
                )
        members = ["LAB\\home-group1", "LAB\\home-user7", "OTHER\\abroad-group0"]
        self.sids += [file_server.add_local_group("operators", members)] * 2


@pytest.fixture(scope="module")
def company(domain, file_server):
    return Company(domain, file_server)


@pytest.fixture(scope="module")
def served(solr, domain, company):
    solr.create_collection("random")
    deployment = Deployment(solr, "random", domain)
    deployment.add_domain(trusted_forest(domain))
    deployment.start("authority")
    yield deployment
    deployment.close()


def judge(served, company, share, files, permissions):
    """Asserts that nothing is shown wrongly. Returns the hidden part of the readable pairs."""
    served.add_source(share, permissions=permissions)
    served.crawl(share.name)
    served.start("proxy")
    readable = hidden = 0
    for user, domain in company.domains.items():
        name = f"{domain.name}\\{user}"
        opened = share.opens(user, files, domain)
        found = served.paths(name, fq=f"source:{share.name}")
        assert found - opened == set(), f"shown wrongly to {name}"
        classic = [f"source:{share.name}", classic_filter(served.ask_authority(name).text)]
        assert served.paths_of(served.solr.documents("random", fq=classic, fl="url")) <= opened
        readable += len(opened)
        hidden += len(opened - found)
    served.stop("proxy")
    pairs = len(files) * len(company.domains)
    print(f"{pairs} pairs, {readable} readable, {hidden} of them hidden")
    assert 0.02 < readable / pairs < 0.9
    return hidden / readable


def test_inherited_acls_are_exact(served, company, file_server, name):
    share = file_server.add_share(name, NT_ONLY)
    company.sids.append(ORPHAN)
    files = random_tree.inherited_tree(share, Random(31), company, 90, 10)
    company.sids.remove(ORPHAN)
    assert judge(served, company, share, files, "nt") == 0


def test_arbitrary_acls_are_exact(served, company, file_server, name):
    share = file_server.add_share(name, NT_ONLY)
    files = random_tree.arbitrary_files(share, Random(32), company, 900)
    assert judge(served, company, share, files, "nt") == 0


@pytest.mark.parametrize("settings", [NT_AND_POSIX, POSIX_ONLY], ids=["acl_xattr", "plain"])
def test_posix_without_denies_hides_few(served, company, file_server, name, settings):
    share = file_server.add_share(name, settings)
    files = random_tree.inherited_tree(share, Random(33), company, 40, 8, deny_share=0)
    assert judge(served, company, share, files, "auto") <= 0.05


@pytest.mark.parametrize("settings", [NT_AND_POSIX, POSIX_ONLY], ids=["acl_xattr", "plain"])
def test_posix_with_denies_shows_nothing_wrongly(served, company, file_server, name, settings):
    share = file_server.add_share(name, settings)
    files = random_tree.inherited_tree(share, Random(34), company, 40, 6, deny_share=0.15)
    assert judge(served, company, share, files, "auto") < 1


def test_modes_set_on_the_server_hide_few(served, company, file_server, name):
    share = file_server.add_share(name, POSIX_ONLY)
    files = random_tree.unix_tree(share, Random(35), company, 40, 8)
    assert judge(served, company, share, files, "auto") <= 0.05
