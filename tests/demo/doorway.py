"""Makes ports of the lab's private network reachable on the host's loopback.

Run as a module outside the lab, it listens and then becomes the given command. A socket stays
in the network where it was made, so the lab can relay whatever those inherited sockets accept.
"""

import os
import socket
import sys

from lab.relay import Relay

PORTS = {"proxy": 8984, "authority": 8345, "indexer": 8346}


def open_inside():
    for descriptor in os.environ["DEMO_SOCKETS"].split():
        listener = socket.socket(fileno=int(descriptor))
        Relay(listener.getsockname(), listener)


def main(command):
    descriptors = []
    for port in PORTS.values():
        try:
            listener = socket.create_server(("127.0.0.1", port))
        except OSError as error:
            sys.exit(f"demo: cannot listen on 127.0.0.1:{port}: {os.strerror(error.errno)}")
        listener.set_inheritable(True)
        descriptors.append(str(listener.detach()))
    os.execvpe(command[0], command, os.environ | {"DEMO_SOCKETS": " ".join(descriptors)})


if __name__ == "__main__":
    main(sys.argv[1:])
