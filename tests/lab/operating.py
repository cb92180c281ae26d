"""What an operator does to a running program."""

import re
import signal

import requests

from lab.process import wait_until

_KEYS = {"proxy": "frontend", "authority": "authority", "indexer": "admin"}


def metrics(deployment, program="proxy"):
    """Maps each sample's name, with its labels and without the prefix, to its value."""
    answer = requests.get(
        f"http://127.0.0.1:{deployment.ports[program]}/metrics",
        auth=("", deployment.keys[_KEYS[program]]),
    )
    answer.raise_for_status()
    samples = (line.rsplit(" ", 1) for line in answer.text.splitlines() if line[0] != "#")
    return {name.removeprefix("trimgate_"): float(value) for name, value in samples}


def collection_metric(deployment, name):
    return metrics(deployment)[f'{name}{{collection="{deployment.collection}"}}']


def reload(deployment, program):
    """Sends SIGHUP, and returns the line that the program logs about it."""

    def lines():
        return [
            line
            for line in deployment.log(program).splitlines()
            if re.search(r"\breload(ed|ing)\b", line)
        ]

    before = len(lines())
    deployment.servers[program].send_signal(signal.SIGHUP)
    return wait_until(lambda: lines()[before:], "the reload")[0]
