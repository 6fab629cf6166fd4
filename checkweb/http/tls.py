"""Which certificates to trust, and what a TLS failure is called."""

import ssl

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
}


def client_context(options: Options) -> ssl.SSLContext:
    import certifi

    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # some Pythons come with no system certificates
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # browsers accept what this refuses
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
