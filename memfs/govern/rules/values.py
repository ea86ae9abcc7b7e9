"""Tells a secret from what stands in for one: a placeholder, a documented example, a piece of code."""

import re
from binascii import a2b_base64
from itertools import pairwise

from memfs.govern.rules.matching import compiled

# How much a value looks like a credential: not at all; only in a password's own place; like a password
# that a person chose; like a generated one; like a generated key.
HARMLESS, POSSIBLE, CHOSEN, GENERATED, LONG = range(5)

_MARKERS = ("example", "placeholder", "redacted", "changeme", "dummy", "sample", "xxxxx", "00000000")
# These are short enough to turn up in a random key, so they count only as words.
_MARKER_WORDS = frozenset(
    {"your", "fake", "here", "insert", "replace", "change", "todo", "masked", "removed", "xxx", "xxxx"}
)
_TEMPLATE_SIGNS = ("${", "$(", "{{", "%(", "#{", "...", "…", "***", "•••", "[masked", "(.+)", "(.*)")
# Parts of the keys printed in the manuals of jwt.io, Azure's emulators, Stripe and GitHub.
_DOCUMENTED = (
    "SflKxwRJSMeKKF2Q",
    "KMUFsIDTnFmyG3nM",
    "Eby8vdM02xNOcqFl",
    "C2y6yDjf5/R+ob0N",
    "4eC39HqLyjWDarjt",
    "16C7e42F292c6912",
    # From the RFCs on Basic authentication and on OAuth.
    "QWxhZGRpbjpvcGVu",
    "2YotnFZFEjr1zCsi",
    "tGzv3JOkF0XG5Qx2",
    "czZCaGRSa3F0Mzp",
)
_STAND_IN_WORDS = (
    "a|the|my|our|some|new|old|top|super|very|strong|secure|random|long|db|database|app|api|user|name|admin"
    "|root|guest|test|testing|dev|local|default|proxy|access|auth|oauth|basic|x|key|token|secret|password"
    "|passwd|pass|pwd|pw|phrase|word|value|string|foo|bar|baz|abc|xyz|none|null|postgres|mysql|redis"
    "|wrong|invalid|valid|bad|incorrect|client|here|plain|text|another|other|with"
)
_SYMBOLS = frozenset("!@#$%^&*+=~?")
_PUNCTUATION = dict.fromkeys(map(ord, "-_./,;:()[]<>`'\""), " ")
# Names with a digit in them, which would pass for passwords.
_TERMS = (
    r"(?i)argon2(?:id|[id])?|sha-?\d{1,3}|md[45]|pbkdf2|base(?:32|58|64)|b64|neo4j|log4j|i18n|aes-?\d{3}|utf-?\d\d?|oauth-?2|x\.?509"
    r"|pkcs#?\d\d?|rsa-?\d{4}|ed25519|[hre]s(?:256|384|512)|1password|auth0|fido2|ipv[46]|wpa[23]|u?int\d\d"
    r"|(?:rfc|iso|cve|cwe|fips|nist)[-\d]+|\d+\+?-?(?:char|bit|byte|digit|day|hour|min|sec|month)[a-z]*"
    r"|(?<![a-z\d])(?:k8s|s3|ec2|2fa|v\d+(?:\.\d+)*)(?![a-z\d])"
)
REFERENCE_SCHEMES = ("arn", "urn", "vault", "ssm", "env", "file", "secret", "secrets", "keychain")
# Says where the secret is, or is its hash, its encrypted form or a public key.
_REFERENCE = (
    rf"(?i)[a-z][\w+.-]{{0,20}}://|(?:{'|'.join(REFERENCE_SCHEMES)}|sha\d+|md5):|enc[(\[]"
    r"|\$(?:\d[a-z]?|argon2\w*|apr1|scrypt|pbkdf2[\w-]*)\$|\{[a-z\d-]{3,12}\}|pbkdf2[_:]|scram-sha|[a-z]:\\"
    r"|~/|\.\.?/|--[a-z]|pk_(?:live|test)_|[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}$"
    r"|[\w./-]+\.(?:json|ya?ml|pem|key|txt|env|p12|pfx|jks|crt|gpg|md)$"
)
_PIECE = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+"
_CALL = r"[$&*!]?(?:[\w-]+\.\w*|[A-Za-z_:]*)[a-z]{3}\w{0,3}[(\[]"
_CONSONANTS = r"(?i)[b-df-hj-np-tv-xz]{7}"
_SEPARATORS = r"->|\?\.|[-_./:|,;=\\()\[\]{}<>]"
# A number, or a word in any one style that may end in a number.
_WORD = r"\d+[a-z]{0,2}|[$&*@!]{0,2}(?:[A-Z]+|[A-Z]{0,5}[a-z]+(?:[A-Z]{1,4}[a-z]{2,})*[A-Z]{0,4})\d{0,4}[?*]?"


def is_example(value: str) -> bool:
    """Whether a value of a credential's shape says itself that it is not one."""
    lowered = value.lower()
    return (
        any(marker in lowered for marker in _MARKERS)
        or (len(value) >= 8 and len(set(lowered)) <= 2)
        or any(part in value for part in _DOCUMENTED)
        or not _MARKER_WORDS.isdisjoint(compiled(r"[-_. ]").split(lowered))
        or _is_counted_off(lowered)
    )


def _is_counted_off(value: str) -> bool:
    """Whether a key is mostly runs such as `abc` and `123`. A short one may be a weak password instead."""
    if not 16 <= len(value) <= 64:
        return False
    steps = "".join("+" if ord(second) - ord(first) == 1 else " " for first, second in pairwise(value))
    runs = [len(run) + 1 for run in steps.split() if len(run) >= 2]
    return len(runs) >= 3 and 5 * sum(runs) >= 3 * sum(map(str.isalnum, value))


def is_placeholder(value: str) -> bool:
    """Whether a value in a credential's place is a template, a variable or a description of one."""
    return (
        is_example(value)
        or any(sign in value for sign in _TEMPLATE_SIGNS)
        or compiled(
            r"[<\[{(].*[>\]})]|<[A-Za-z_-]+|\{[a-z_.]+(?:![rs])?|\$[A-Za-z_:]+\d?|\$[A-Z_\d]+|%{1,2}[A-Za-z_]+\d?%{0,2}|#[A-Za-z-]+|[xX]+|\W+"
        ).fullmatch(value)
        is not None
        or compiled(r"[A-Z]{2,}\d?(?:_[A-Z]+\d?)+").fullmatch(value) is not None
        or (len(value) <= 40 and _is_description(value))
    )


def is_plain(word: str) -> bool:
    """Whether a word has no digit, symbol or odd capital. It is a quick test that most words meet."""
    if word.isalpha() and word.islower():
        return len(word) < 16
    pieces = word.translate(_PUNCTUATION).split()
    return all(
        piece.isalpha() and len(piece) < 16 and (piece.islower() or piece.istitle()) for piece in pieces
    )


def grade(value: str, *, is_literal: bool = False) -> int:
    """Say how much a value looks like a credential, whatever its name. A literal cannot be a variable."""
    if (
        len(value) < 6
        or not value.isascii()
        or len(value.split()) > 1
        or (is_plain(value) and not is_literal)
    ):
        return HARMLESS
    if is_placeholder(value) or compiled(_REFERENCE).match(value):
        return HARMLESS
    rest = compiled(_TERMS).sub("-", value)
    if _is_made_of_words(rest):
        return _grade_words(value, rest, is_literal=is_literal)
    if len(value) >= 20 and is_random(value):
        return LONG
    if _is_garbled(rest):
        length = sum(map(str.isalnum, rest))
        return LONG if length >= 24 else GENERATED if length >= 10 else CHOSEN
    return CHOSEN if _has_letters_and_more(rest) else HARMLESS


def _is_made_of_words(value: str) -> bool:
    """Whether a value is a word, a name, a path or code, allowing for an id in it."""
    # Symbols cut a generated password into scraps, each of which could be a word.
    if (
        _is_garbled(value)
        and value not in (value.lower(), value.upper())
        and not compiled("[a-z]{4}").search(value)
    ):
        return False
    # Base64, as in a Kubernetes Secret.
    if value.endswith("=") and value.rstrip("=").isalnum() and len(value) % 4 == 0:
        return False
    parts = [part for part in compiled(_SEPARATORS).split(value) if part]
    words = [part for part in parts if compiled(_WORD).fullmatch(part) and not _is_garbled(part)]
    if len(words) == len(parts):
        return True
    spelled = [word for word in words if len(word) >= 3 and not word[0].isdigit()]
    is_path = value.count("/") >= 2 and sum(word.isalpha() and word.islower() for word in spelled) >= 2
    share = sum(map(len, words)) / sum(map(len, parts))
    return bool(compiled(_CALL).match(value)) or (len(spelled) >= 2 and share >= (0.3 if is_path else 0.6))


def _is_garbled(word: str) -> bool:
    """Whether a word keeps changing between cases and digits, or cannot be pronounced."""
    pieces = compiled(_PIECE).findall(word)
    length = sum(map(len, pieces))
    is_choppy = len(pieces) >= 4 and length <= 3.2 * len(pieces)
    has_inner_digit = any(compiled(r"\d[a-z]").search(run) for run in compiled(r"[a-z\d]{14,}").findall(word))
    return length >= 8 and bool(is_choppy or has_inner_digit or compiled(_CONSONANTS).search(word))


def _grade_words(value: str, rest: str, *, is_literal: bool) -> int:
    """People make passwords of words too, but in few ways: `Summer2024`, `blue-falcon-42`.

    `rest` is the value without its technical terms.
    """
    if rest == value and compiled(
        r"[A-Za-z]{3,}\d+[?*]?|[A-Z][A-Za-z]{2,}[-_.]\d{2,}|\d+[a-z]{3,}"
    ).fullmatch(value):
        return CHOSEN
    if any(part in value.lower() for part in ("pass", "pwd", "secret", "cred", "vault")):
        return HARMLESS
    if compiled(r"[A-Za-z][A-Za-z\d_-]*" if is_literal else r"[A-Za-z][A-Za-z\d-]*").fullmatch(value):
        is_phrase = is_literal and len(value) >= 12 and rest == value and "_" not in value
        return POSSIBLE if is_phrase or any(map(str.isdigit, rest)) else HARMLESS
    return POSSIBLE if is_literal and value.isdigit() else HARMLESS


def _has_letters_and_more(value: str) -> bool:
    # Prose has letters only, and may end in a mark or be starred.
    inner = value.strip("*").rstrip("?").removesuffix("!")
    return any(map(str.isalpha, inner)) and any(char.isdigit() or char in _SYMBOLS for char in inner)


def _is_description(value: str) -> bool:
    described = rf"(?:(?:your|{_STAND_IN_WORDS})[-_.@ ]?){{1,5}}(?:\d|123\d{{0,3}})?"
    return compiled(described).fullmatch(value.lower().strip("[]<>{}")) is not None


def is_random(value: str) -> bool:
    """Whether a value reads as generated rather than as words, such as `oauth2_token_v2`."""
    if compiled(r"[0-9a-fA-F-]{16,}").fullmatch(value):
        return not value.isdigit() and any(map(str.isdigit, value))
    # Words make long pieces, and random text changes between cases and digits every two characters or so.
    pieces = compiled(_PIECE).findall(value)
    longest_run = max(map(len, compiled(r"[-_.]").split(value)))
    longest_average = 5 if value in (value.lower(), value.upper()) and longest_run >= 16 else 3.5
    is_choppy = len(pieces) >= 5 and sum(map(len, pieces)) <= len(pieces) * longest_average
    return longest_run >= 12 and is_choppy


def is_real_token(match: re.Match[str]) -> bool:
    return not is_example(match[0])


def is_random_token(match: re.Match[str]) -> bool:
    """For a prefix so short that ordinary names have it too."""
    return is_real_token(match) and is_random(match[0])


def is_real_key(match: re.Match[str]) -> bool:
    value = match["found"]
    return not is_placeholder(value) and is_random(value)


def is_real_password(match: re.Match[str]) -> bool:
    """For a place that holds nothing but passwords, where even a plain word is one."""
    value = match["found"]
    return value != match.groupdict().get("user") and not is_placeholder(value)


def is_basic_login(match: re.Match[str]) -> bool:
    return is_login(match["found"])


def is_login(value: str) -> bool:
    """Whether the value is `user:password` in Base64."""
    try:
        _, colon, password = a2b_base64(value + "==").decode().partition(":")
    except ValueError:
        return False
    has_password = bool(colon and password) and password.isprintable()
    return has_password and not is_example(value) and not is_placeholder(password)
