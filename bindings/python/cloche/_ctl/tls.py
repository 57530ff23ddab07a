"""TLS from the files that flags name. Importing `ssl` is slow, so this is imported on demand."""

import ssl


def tls_context(
    authority: str | None, cert: str | None, key: str | None, is_server: bool = False
) -> ssl.SSLContext:
    """A server that is given an authority requires client certificates, from that one alone."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER if is_server else ssl.PROTOCOL_TLS_CLIENT)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        files = authority
        if authority is not None:
            context.load_verify_locations(authority)
            context.verify_mode = ssl.CERT_REQUIRED
        elif not is_server:
            context.load_default_certs()
        files = " and ".join(filter(None, [cert, key]))
        if cert is not None:
            context.load_cert_chain(cert, key, "")  # so that it never asks for a password
    except ssl.SSLError as error:
        wanted = "PEM, and a key must fit its certificate and have no password"
        raise ValueError(f"cannot use {files}: each must be {wanted} ({error.reason})") from None
    except OSError as error:
        raise ValueError(f"cannot read {files}: {error.strerror}") from None
    return context
