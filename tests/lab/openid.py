"""An OpenID provider that publishes keys over TLS and signs tokens."""

import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jwt
from cryptography.hazmat.primitives.asymmetric import ec, rsa

from lab.certificates import self_signed
from lab.process import free_port, lab_folder

AUDIENCE = "search"


def new_key(algorithm="RS256", bits=2048):
    if algorithm == "ES256":
        return ec.generate_private_key(ec.SECP256R1())
    return rsa.generate_private_key(65537, bits)


def _describe(key_id, key):
    if isinstance(key, rsa.RSAPrivateKey):
        return json.loads(jwt.algorithms.RSAAlgorithm.to_jwk(key.public_key())) | {"kid": key_id}
    point = key.public_key().public_numbers()
    x, y = (jwt.utils.base64url_encode(n.to_bytes(32)).decode() for n in (point.x, point.y))
    return {"kty": "EC", "crv": "P-256", "kid": key_id, "x": x, "y": y}


class Provider:
    """Publishes whatever .keys holds, by key id."""

    def __init__(self):
        port = free_port()
        self.url = f"https://localhost:{port}/realm"
        self.keys = {"first": new_key()}
        self.key_requests = 0
        self.ca_file, key = self_signed(lab_folder(f"openid-{port}"), "localhost")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(self.ca_file, key)
        server = ThreadingHTTPServer(("127.0.0.1", port), _Handler)
        server.socket = context.wrap_socket(server.socket, server_side=True)
        server.provider = self
        threading.Thread(target=server.serve_forever, daemon=True).start()

    @property
    def settings(self):
        return {
            "oidc_issuer": self.url,
            "oidc_audience": AUDIENCE,
            "oidc_user_claim": "upn",
            "oidc_ca_file": self.ca_file,
        }

    def page(self, path):
        if path == "/realm/.well-known/openid-configuration":
            return {"issuer": self.url, "jwks_uri": f"{self.url}/keys?app=1"}
        if path == "/realm/keys?app=1":
            self.key_requests += 1
            return {"keys": [_describe(*item) for item in list(self.keys.items())]}
        return None

    def token(self, user, key_id="first", algorithm="RS256", key=None, **changes):
        """A claim changed to None is left out."""
        claims = {"iss": self.url, "aud": AUDIENCE, "exp": time.time() + 3600, "upn": user}
        claims = {name: value for name, value in (claims | changes).items() if value is not None}
        signer = None if algorithm == "none" else key or self.keys[key_id]
        return jwt.encode(claims, signer, algorithm, {"kid": key_id})


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        page = self.server.provider.page(self.path)
        body = json.dumps(page).encode()
        self.send_response(200 if page else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
