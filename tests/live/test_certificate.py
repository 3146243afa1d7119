import ssl
import sys
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.x509.oid import ExtendedKeyUsageOID

from companion.live.certificate import certificate_for, fingerprint
from companion.rules.errors import CompanionError

HOME, AWAY = ["192.168.1.20", "Laptop.local"], ["10.0.0.7"]


def test_it_is_what_apple_accepts(tmp_path):
    path = certificate_for(tmp_path, [*HOME, "太郎のPC"])
    certificate = x509.load_pem_x509_certificate(path.read_bytes())
    extension = certificate.extensions.get_extension_for_class
    names = {str(name.value) for name in extension(x509.SubjectAlternativeName).value}
    assert names == {"localhost", "127.0.0.1", "192.168.1.20", "laptop.local"}
    assert list(extension(x509.ExtendedKeyUsage).value) == [ExtendedKeyUsageOID.SERVER_AUTH]
    assert not extension(x509.BasicConstraints).value.ca
    assert (certificate.not_valid_after_utc - certificate.not_valid_before_utc).days <= 825
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0


def test_it_is_kept_until_the_network_changes_or_it_runs_out(tmp_path):
    first = fingerprint(certificate_for(tmp_path, HOME))
    assert fingerprint(certificate_for(tmp_path, HOME)) == first
    second = fingerprint(certificate_for(tmp_path, AWAY))
    assert second != first
    assert fingerprint(certificate_for(tmp_path, HOME)) == second
    later = datetime.now(UTC) + timedelta(days=800)
    assert fingerprint(certificate_for(tmp_path, HOME, later)) != second


@pytest.mark.parametrize("kept", [slice(0), slice(300), slice(100, None)])
def test_a_damaged_one_is_replaced(tmp_path, kept):
    path = certificate_for(tmp_path, HOME)
    before = fingerprint(path)
    path.write_bytes(path.read_bytes()[kept])
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(certificate_for(tmp_path, HOME))
    assert fingerprint(path) != before


def test_a_folder_that_cannot_be_written_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(CompanionError, match="cannot be saved"):
        certificate_for(tmp_path / "file", HOME)
