"""Names, syntaxes and values are judged apart, so they are tested in every combination."""

import random
import string

import pytest

from memfs.govern.rules import mask, scan
from tests.govern.rules.shapes import ALNUM, build

PASSWORDS = [
    build(shape)[0] for shape in ("«a6»7k«a6»", "«a2»9(«a3»2q7Lw", "«a3»!7;«a4»#k", "Maple«d4»!", "otter«d2»")
]
KEYS = [build(shape)[0] for shape in ("«a32»", "«h40»", "/«b42»=", "«h8»-«h4»-«h4»-«h4»-«h12»", "«a300»")]
PASSWORD_NAMES = [
    "DB_PASSWORD",
    "DB_PASSWORD_PROD",
    "PGPASSWORD",
    "SMTP_PASS",
    "ADMIN_PW_2",
    "db.password.old",
]
KEY_NAMES = ["API_KEY_PROD", "CLIENT_SECRET_STAGING", "STRIPE_KEY", "authTokenEu", "x-api-key", "DEPLOY_PAT"]
HARMLESS_NAMES = [
    "PASSWORD_FILE",
    "passwordHash",
    "API_KEY_ID",
    "secretName",
    "PUBLIC_KEY",
    "cache_key",
    "bypass",
]
SYNTAXES = [
    "NAME=VALUE",
    "export NAME='VALUE'",
    "NAME: VALUE\r\nother: 1",
    "NAME: >-\n  VALUE",
    '{"NAME": "VALUE", "other": 1}',
    '"{\\"NAME\\": \\"VALUE\\"}"',
    "'NAME' => 'VALUE',",
    'env["NAME"] = "VALUE"',
    'const NAME: string = "VALUE";',
    "NAME ?= VALUE",
    "${NAME:-VALUE}",
    "Server=db;NAME=VALUE;Timeout=30",
    "https://api.invalid/?NAME=VALUE&page=2",
    "- name: NAME\n  value: VALUE",
    "- name: NAME\r\n  # rotated in May\r\n  value: 'VALUE'",
    '{"name": "NAME", "value": "VALUE"}',
    '{"name":"NAME","value":"VALUE"}',
    '<add key="NAME" value="VALUE"/>',
    "<NAME>VALUE</NAME>",
    "<key>NAME</key>\n<string>VALUE</string>",
    'variable "NAME" {\n  type = string\n  default = "VALUE"\n}',
    "define('NAME', 'VALUE');",
    "deploy --NAME VALUE --verbose",
    "**NAME:** `VALUE`",
    "| NAME | for the nightly job | `VALUE` |",
    "| host | NAME |\n|---|---|\n| a | none |\n| b | VALUE |",
    "Set NAME to VALUE.",
    "The NAME for the staging database is VALUE.",
    "NAME (staging): VALUE",
    "NAME for prod: VALUE",
    "The NAME was changed to “VALUE” today.",
]
HARMLESS_VALUES = [
    *("5432", "3306:3306", "/run/secrets/db1", "~/.ssh/id_ed25519", "$HOME/x", "C:\\keys\\prod2.txt"),
    *("prod/payments/stripe-2024-key", "op://Team/db2/password", "vault:secret/data/app#key2", "1Password"),
    *("arn:aws:secretsmanager:us-east-1:123456789012:secret:db-AbCdEf", "projects/81/secrets/db/versions/2"),
    *("md5-hashed", "base64-encoded", "Argon2id", "SHA-256", "12-characters", "OAuth2"),
    *(
        "required|min:8|confirmed",
        "game-(.+).(.+)",
        "GITHUB_TOKEN",
        "<password>",
        "%DB_PASS%",
        "read_v2(path)",
        "2024-03-05",
    ),
    *("ops@corp.invalid", "service-45e35d85a593.json", "v1.2.3", "#optional"),
]


def written(syntax, name, value):
    return syntax.replace("NAME", name).replace("VALUE", value)


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_credential_is_masked_whole_under_any_telling_name(syntax):
    for names, values, rule in (
        (PASSWORD_NAMES, PASSWORDS, "password_assignment"),
        (KEY_NAMES, KEYS, "secret_assignment"),
    ):
        for name in names:
            for value in values:
                assert mask(written(syntax, name, value)) == written(syntax, name, f"[masked: {rule}]")


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_a_harmless_name_or_value_passes(syntax):
    texts = [written(syntax, name, value) for name in HARMLESS_NAMES for value in (PASSWORDS[0], KEYS[0])]
    texts += [written(syntax, name, value) for name in ("DB_PASSWORD", "secret") for value in HARMLESS_VALUES]
    assert [text for text in texts if scan(text)] == []


@pytest.mark.parametrize(
    "template",
    [
        "ENV DB_PASSWORD ‹Maple«d4»›",
        "ARG NPM_TOKEN ‹«a14»›",
        "user: admin\npass: ‹Maple«d4»›",
        "machine git.invalid login ann password ‹«a14»›",
        "requirepass ‹«a14»›",
        "aws configure set aws_secret_access_key ‹«b40»›",
        "The API key for staging is ‹«h32»›",
        "Our Stripe key is now ‹«a32»›.",
        "Log in as admin with password ‹Maple«d4»!›",
        "Use ‹Maple«d4»!› as the admin password",
        "Staging login: admin / ‹Maple«d4»›",
        "tool --credentials admin:‹Maple«d4»›",
        "Password:\n```\n‹«a14»›\n```",
        'client.setPassword("‹Maple«d4»›")',
        "password: ‹blue-otter-«d2»›",
        "app:‹«a14»›@tcp(db.invalid:3306)/x",
        "app:‹otter›@tcp(db.invalid)/x",
        "DSN=app:‹Maple«d4»›@db.invalid:5432/x",
        "jdbc:oracle:thin:app/‹Maple«d4»›@//db.invalid:1521/x",
        "sqlcmd -S db -U sa -P ‹Maple«d4»!›",
        "echo ‹«a14»› | docker login -u ann --password-stdin",
        "psexec corp/ann:‹«a5»7k«a5»›@host.invalid",
        'if (password === "‹Maple«d4»›")',
        "Authorization: ‹«h32»›",
        "Wallet\nPrivate Key: ‹«h64»›",
        "redis-cli -h cache -a ‹«a14»›",
    ],
)
def test_other_ways_to_write_a_credential(template):
    text, secret = build(template)
    assert [text[found.start : found.end] for found in scan(text)] == [secret]


@pytest.mark.parametrize(
    "text",
    [
        "docker run --name mysql -p3306:3306 mysql:8",
        "docker run --name mysql -p3306 mysql:8",
        "docker run -u app -p 127.0.0.1:8080:80 web",
        "Password: 1Password (Engineering vault)",
        "https://x-access-token:GITHUB_TOKEN@git.invalid/x",
        "postgres://[user[:password]]@host/db",
        "image: app:build7x@sha256:9f86d081884c7d659a2feaa0c55ad015",
        "mailto:ann1990@corp.invalid",
        "The password policy is NIST800 plus a blocklist.",
        "Send the password to user123 by post.",
        "The password is in Vault. The host is node17.",
        "The token leak was fixed in 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12.",
        "Pass 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12 to the script.",
        "The public key is 2fd4e1c67a2d28fced849ee1bb76e7391b93eb12.",
        "- DB_PASSWORD= #optional",
        "{{ .password | b64enc }}",
        "ALL=(root) NOPASSWD: FAIL2BAN",
        "login: ann1990",
        "[Password Reset](#password-reset)",
        "RENDER_PASS=shadow_map_2",
    ],
)
def test_what_only_stands_near_a_telling_word_passes(text):
    assert scan(text) == []


@pytest.mark.parametrize(
    ("name", "alphabet", "length"),
    [
        ("DB_PASSWORD", ALNUM, 14),
        ("DB_PASSWORD", ALNUM + "!#$%&()*+,-./:;<=>?@[]^_{|}~", 16),
        ("API_KEY", string.ascii_lowercase + string.digits, 24),
        ("STRIPE_KEY", ALNUM + "+/", 40),
        ("STRIPE_KEY", ALNUM + "-_", 32),
    ],
)
def test_few_generated_values_are_taken_for_harmless(name, alphabet, length):
    rng = random.Random(0)
    values = ["".join(rng.choices(alphabet, k=length)) for _ in range(500)]
    assert len([value for value in values if not scan(f"{name}={value}")]) <= 15
