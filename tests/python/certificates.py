"""Certificates for servers and clients on loopback."""

import datetime
import ipaddress

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def issue(folder, name, issuer=None, host=None):
    """Writes NAME.pem and NAME.key. Without an issuer it is an authority."""
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, name)])
    signer_name, signer = issuer or (subject, key)
    now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(1)
    named = x509.DNSName(host) if host else x509.IPAddress(ipaddress.ip_address("127.0.0.1"))
    builder = x509.CertificateBuilder(
        signer_name, subject, key.public_key(), x509.random_serial_number(), now - day, now + day
    )
    for extension in [
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
        x509.SubjectAlternativeName([named]),
        x509.KeyUsage(True, False, False, False, False, issuer is None, False, False, False),
        x509.BasicConstraints(issuer is None, None),
    ]:
        builder = builder.add_extension(extension, isinstance(extension, x509.BasicConstraints))
    pem, form = serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8
    (folder / f"{name}.pem").write_bytes(builder.sign(signer, hashes.SHA256()).public_bytes(pem))
    (folder / f"{name}.key").write_bytes(key.private_bytes(pem, form, serialization.NoEncryption()))
    return subject, key
