"""The indexer's passes, memory and notification delay. The argument is the number of files."""

import os
import re
import sys
import time
from pathlib import Path

from lab.deployment import Deployment
from lab.domain import Domain
from lab.file_server import FileServer
from lab.process import wait_until
from lab.solr import Solr
from lab.sync import Indexer, save

FILES_PER_FOLDER = 50


def peak_megabytes(process):
    """Waits for the process's end. Its workers are not counted."""
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text()
        if found := re.search(r"VmHWM:\s*(\d+)", status):
            peak = int(found[1]) / 1024
        time.sleep(0.02)
    return peak


def costs(indexer):
    """Seconds of CPU for the indexer's processes and for Solr, and TCP segments in the lab."""
    times = os.times()
    solr = Path(f"/proc/{indexer.deployment.solr.process.pid}/stat").read_text().split()
    names, values = re.findall(r"^Tcp: (.*)", Path("/proc/net/snmp").read_text(), re.MULTILINE)
    return (
        times.children_user + times.children_system,
        (int(solr[13]) + int(solr[14])) / os.sysconf("SC_CLK_TCK"),
        int(values.split()[names.split().index("OutSegs")]),
    )


def measure(indexer, label, files, *arguments):
    before = costs(indexer)
    started = time.monotonic()
    process = indexer.spawn(*arguments)
    peak = peak_megabytes(process)
    seconds = time.monotonic() - started
    assert process.returncode == 0, indexer.log()
    ours, solr, segments = (
        (new - old) / files for old, new in zip(before, costs(indexer), strict=True)
    )
    print(
        f"{label:22} {seconds:7.2f} s {files / seconds:9.0f} files/s {peak:5.0f} MB; a file:"
        f" {ours * 1000:.2f} ms CPU, {solr * 1000:.2f} ms in Solr, {segments / 2:.1f} round trips"
    )


def notification_delay(indexer, path):
    save(indexer.share, path, "news")
    started = time.monotonic()
    wait_until(lambda: indexer.documents(q=f"name:{path}"), "the new file")
    return time.monotonic() - started


def main(files):
    solr = Solr(9, heap="1g", warm_up_quickly=False)
    domain = Domain()
    share = FileServer(domain).add_share("bench")
    for number in range(files):
        text = " ".join(f"word{(number * step) % 5000}" for step in range(230))
        share.write(f"d{number // FILES_PER_FOLDER}/f{number}.txt", text)
    solr.create_collection("bench")
    indexer = Indexer(Deployment(solr, "bench"), share)

    measure(indexer, "First crawl", files, "crawl")
    measure(indexer, "No change", files, "crawl")
    measure(indexer, "Sweep", files, "crawl", "--quick")
    indexer.settings["share_denied_users"] = f"{domain.name}\\svc"
    measure(indexer, "All permissions change", files, "crawl")
    measure(indexer, "Status", files, "status")

    before = indexer.passes()
    indexer.start()
    indexer.wait_for_passes(before + 1)
    delays = []
    for number in range(3):
        wait_until(lambda: not indexer.live()["progress"], "the indexer to be idle")
        delays.append(notification_delay(indexer, f"news{number}"))
    print(f"A new file is searchable after at most {max(delays):.1f} s")
    indexer.deployment.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20000)
