"""scripts/demo, which makes a lab of its own inside this one."""

import os
import re
import signal
import subprocess

import requests

from lab.process import TOP, lab_folder, run


def test_the_demo_shows_three_users_and_stays_up_until_interrupted():
    # Short, because the paths of Samba's sockets start with it.
    temporary = lab_folder("d")
    environment = os.environ | {"TMPDIR": str(temporary)}
    command = [TOP / "scripts/demo"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
        # A shell's background job ignores SIGINT, and so would the demo.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as demo:
        shown = ""
        while "UserACLs" not in shown:
            line = demo.stdout.readline()
            assert line, shown
            shown += line
        tried = [run("sh", "-c", line) for line in re.findall(r"curl .*", shown)]
        page, console = re.findall(r"(?:page|console) +(http\S+)", shown)
        password, key = re.findall(r"password (\S+)", shown)
        entered = requests.post(f"{page}session/sign-in", {"username": "ann", "password": password})
        exposure = requests.get(f"{console}api/exposure", auth=("admin", key)).json()
        os.killpg(demo.pid, signal.SIGINT)

    assert re.search(r"salaries.txt +found +- +-", shown)
    assert re.search(r"roadmap.txt +- +found +-", shown)
    assert re.search(r"contract scope.txt +- +found +found", shown)
    assert re.search(r"bob march.txt +found +- +-", shown)
    assert "salaries.txt" in tried[0]
    assert "Contractors" in tried[-1]
    assert entered.json()["user"] == "LAB\\ann"
    assert [row["folder"] for row in exposure["folders"]] == [r"\\fs1.lab.test\company\Public"]
    assert not list(temporary.iterdir())
