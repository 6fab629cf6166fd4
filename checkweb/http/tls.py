"""Which certificates to trust, and what a TLS failure is called."""

import ssl
import sys
import time
from functools import lru_cache

from checkweb.errors import CheckError
from checkweb.options import Options

# OpenSSL's X509_V_ERR codes. A missing intermediate looks like an unknown issuer, and browsers often repair it.
_BY_VERIFY_CODE = {
    9: "certificate-expired",
    10: "certificate-expired",
    18: "certificate-self-signed",
    2: "certificate-unknown-issuer",
    19: "certificate-unknown-issuer",
    20: "certificate-unknown-issuer",
    21: "certificate-unknown-issuer",
    62: "certificate-wrong-name",
    64: "certificate-wrong-name",
    # The same from Windows and from macOS.
    **dict.fromkeys((0x800B0101, -67818), "certificate-expired"),
    **dict.fromkeys((0x800B010F, -67602), "certificate-wrong-name"),
    **dict.fromkeys((0x800B0109, 0x800B010A, -67843), "certificate-unknown-issuer"),
}
_NEAR_EXPIRY = 14 * 86400


def client_context(options: Options) -> ssl.SSLContext:
    import certifi

    context = _system_context()
    context.load_verify_locations(certifi.where())  # some Pythons come with no system certificates
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # browsers accept what this refuses
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # --cacert may name an intermediate
    context.set_alpn_protocols(["http/1.1"])
    if options.insecure:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    if options.cacert:
        try:
            context.load_verify_locations(options.cacert)
        except OSError as error:
            cause = "it holds no PEM certificate" if isinstance(error, ssl.SSLError) else error.strerror
            raise CheckError(f"Cannot use --cacert {options.cacert}: {cause}.") from None
    return context


def _system_context() -> ssl.SSLContext:
    """On Linux the system's certificates are files, which truststore would read again for each connection."""
    if sys.platform not in ("darwin", "win32"):
        return ssl.create_default_context()
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


@lru_cache(maxsize=256)
def expiry_if_near(not_before: str, not_after: str) -> float | None:
    """Certificates are renewed with a third of their life left, however short that is."""
    start, end = ssl.cert_time_to_seconds(not_before), ssl.cert_time_to_seconds(not_after)
    return end if end - time.time() < min(_NEAR_EXPIRY, (end - start) / 6) else None


def name_failure(error: ssl.SSLError) -> tuple[str, str]:
    """A reason from the verdict table, and a detail."""
    if isinstance(error, ssl.SSLCertVerificationError):
        reason = _BY_VERIFY_CODE.get(error.verify_code)
        return (reason, "") if reason else ("tls-failed", error.verify_message)
    if isinstance(error, ssl.SSLEOFError):
        return "reset", ""
    if error.reason in ("WRONG_VERSION_NUMBER", "RECORD_LAYER_FAILURE"):
        return "not-https", ""
    return "tls-failed", (error.reason or "").replace("_", " ").lower()
