"""The memory of the proxy and the authority once many users have searched."""

import argparse
from concurrent.futures import ThreadPoolExecutor

from samba import dsdb

from bench.serving import megabytes
from lab.deployment import Deployment
from lab.domain import Domain
from lab.solr import Solr
from lab.tokens import document, found


def add_users(domain, names):
    """Without passwords, whose hashing would take most of the time."""
    flags = str(dsdb.UF_NORMAL_ACCOUNT | dsdb.UF_PASSWD_NOTREQD)
    with domain.transaction():
        for name in names:
            account = {"objectClass": "user", "sAMAccountName": name, "userAccountControl": flags}
            domain.db.add(account | {"dn": domain.dn(name)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--users", type=int, default=10000)
    parser.add_argument("--groups", type=int, default=20, help="that every user is in")
    options = parser.parse_args()

    solr, domain = Solr(), Domain()
    users = [f"user{number}" for number in range(options.users)]
    add_users(domain, users)
    groups = [domain.add_group(f"group{n}", ["Domain Users"]) for n in range(options.groups)]
    solr.create_collection("files")
    solr.update("files", [document(sid, f"+AD:{sid}") for sid in groups])
    deployment = Deployment(solr, "files", domain)
    deployment.serve()
    with ThreadPoolExecutor(16) as pool:
        assert all(pool.map(lambda user: found(deployment.search(user)), users))
    for program, server in deployment.servers.items():
        print(
            f"The {program}'s peak memory with {options.users} users in {options.groups} groups: "
            f"{megabytes(server.pid, 'VmHWM'):.0f} MB (target: under 50)"
        )
    deployment.close()


if __name__ == "__main__":
    main()
