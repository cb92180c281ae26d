"""Self-signed TLS certificates."""

from lab.process import run


def self_signed(folder, *host_names):
    """Returns (certificate, key). The certificate is its own CA file."""
    certificate = folder / f"{host_names[0]}.pem"
    key = folder / f"{host_names[0]}.key"
    names = ",".join(f"DNS:{name}" for name in host_names)
    run(
        *("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "30"),
        *("-subj", f"/CN={host_names[0]}", "-addext", f"subjectAltName={names}"),
        *("-out", certificate, "-keyout", key),
    )
    key.chmod(0o600)
    return certificate, key
