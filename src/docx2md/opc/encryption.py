"""A package that is encrypted with a password ([MS-OFFCRYPTO]). It is decrypted only in memory."""

import io
from contextlib import suppress
from dataclasses import dataclass, field

from docx2md import extras
from docx2md.errors import Encrypted, Error, IntegrityMismatch, UnsupportedFeature
from docx2md.limits import Limits
from docx2md.storage.sources import Source

_MOST_ROUNDS = 10_000_000  # The format's own bound. Word hashes 100,000 times.


@dataclass(frozen=True)
class Password:
    """No message or traceback that shows one shows its text."""

    text: str = field(repr=False)


def require_support() -> None:
    extras.require("passwords", "a password")


def decrypted(source: Source, password: Password, limits: Limits) -> bytes:
    require_support()
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    if not password.text:
        raise Encrypted("the password is empty")
    limits.check("part_bytes", source.length, "the encrypted package")
    plain, failure = io.BytesIO(), Error("")
    try:
        failure = UnsupportedFeature("its encryption is damaged, or of a kind that is not read")
        file = OOXMLFile(io.BytesIO(source.read(0, source.length)))
        if file.info.get("spinValue", 0) <= _MOST_ROUNDS:
            # On Windows, `echo word > file` writes a space after the word.
            for text in dict.fromkeys([password.text, password.text.strip()]):
                with suppress(InvalidKeyError):
                    file.load_key(password=text, verify_password=True)
                    break
            else:
                raise Encrypted("the password is wrong")
            failure = IntegrityMismatch("the password is right, but the encrypted data is damaged")
            file.decrypt(plain, verify_integrity=file.type == "agile")
            return plain.getvalue()
    except (Error, MemoryError):
        raise
    except Exception:  # noqa: BLE001 - it raises anything at damage, and its frames hold the key
        pass
    raise failure
