"""A self-signed certificate: a phone's browser lends its camera only to an https page."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from companion.rules.errors import CompanionError
from companion.rules.messages import say
from companion.table.folder import replace_file

FILE_NAME = "certificate.pem"
LIFETIME = timedelta(days=820)
"""Apple refuses more than 825 days."""
_RENEW_BEFORE = timedelta(days=30)
_MOST_NAMES = 40


def certificate_for(folder: Path, hosts: Iterable[str], now: datetime | None = None) -> Path:
    """The file of a key and its certificate, good for these addresses and names.

    It is kept while it serves, as every phone has to accept a new one afresh.
    """
    now = now or datetime.now(UTC)
    path = folder / FILE_NAME
    wanted = [name for host in ("localhost", "127.0.0.1", *hosts) if (name := _general_name(host))]
    old, known = _load(path)
    in_date = old and old.not_valid_before_utc <= now < old.not_valid_after_utc - _RENEW_BEFORE
    if in_date and set(wanted) <= set(known):
        return path
    # Earlier addresses stay, so that going back to a network needs no third certificate.
    names = list(dict.fromkeys(wanted + known))[: max(_MOST_NAMES, len(wanted))]
    try:
        replace_file(path, _make(names, now))
    except OSError as error:
        message = say("The certificate cannot be saved: {reason}.", reason=error.strerror)
        raise CompanionError("storage", message) from error
    return path


def fingerprint(path: Path) -> str:
    """SHA-256, as a browser shows it."""
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    return certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


def _general_name(host: str) -> x509.GeneralName | None:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.lower()) if re.fullmatch(r"[A-Za-z0-9.-]+", host) else None


def _load(path: Path) -> tuple[x509.Certificate | None, list[x509.GeneralName]]:
    try:
        data = path.read_bytes()
        certificate = x509.load_pem_x509_certificate(data)
        if serialization.load_pem_private_key(data, None).public_key() != certificate.public_key():
            return None, []
        names = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    except (OSError, TypeError, ValueError, x509.ExtensionNotFound):
        return None, []
    return certificate, list(names.value)


def _make(names: list[x509.GeneralName], now: datetime) -> bytes:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Domino Companion")])
    start = now - timedelta(days=1)  # a phone's clock may be behind
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(start)
        .not_valid_after(start + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(names), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        # Not an authority: a phone that trusts it trusts nothing else by it.
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
