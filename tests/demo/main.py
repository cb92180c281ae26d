"""Starts the lab, crawls the company's share and shows one search as three users."""

import signal
import sys

from demo import company, doorway
from lab.deployment import Deployment
from lab.domain import Domain
from lab.file_server import FileServer
from lab.samba_host import PASSWORD
from lab.solr import Solr

WORD = "budget"


def say(text=""):
    print(text, flush=True)


def show_search(deployment):
    found = {user: deployment.paths(user, q=WORD) for user in company.ROLES}
    width = max(map(len, company.FILES)) + 2

    def row(label, cells):
        say(f"{label:<{width}}{''.join(f'{cell:<25}' for cell in cells)}".rstrip())

    say()
    row(f'Search for "{WORD}" as', company.ROLES)
    row("", company.ROLES.values())
    for path in sorted(set().union(*found.values())):
        row(path, ["found" if path in paths else "-" for paths in found.values()])
    say(f"\n{company.EXPLANATION}")


def show_how_to_try(deployment):
    search = f"{deployment.proxy_url}/solr/files/select?q={WORD}&fl=path"
    say(f"\nSearch page    {deployment.proxy_url}/")
    say(f"               sign in as {', '.join(company.ROLES)} with the password {PASSWORD}")
    say(f"Admin console  {deployment.indexer_url}/")
    say(f"               sign in as admin with the password {deployment.keys['admin']}")
    say("\nOr try these in another terminal. Ctrl-C removes the demo.\n")
    for user in company.ROLES:
        say(f"  curl -u :{deployment.keys['frontend']} '{search}&username={user}'")
    say(
        f"  curl -u :{deployment.keys['authority']} -H 'Accept: application/json'"
        f" '{deployment.authority_url}/UserACLs?username=cat'"
    )


def main():
    say("Starting a Samba domain, a file server and Solr")
    solr = Solr()
    domain = Domain()
    share = company.create(domain, FileServer(domain))
    solr.create_collection("files")
    deployment = Deployment(solr, "files", domain, doorway.PORTS)
    deployment.add_source(share)
    say(deployment.crawl().stderr.strip())
    deployment.serve()
    show_search(deployment)
    if "--once" not in sys.argv:
        deployment.start("indexer", "run")
        doorway.open_inside()
        show_how_to_try(deployment)
        signal.pause()


main()
