"""The files and variables that count as secret out of the box."""

# In the policy's path syntax. "//**/" makes a name secret in every folder of the machine.
SECRET_PATHS = (
    "//**/.env*",
    "!//**/.env*.dist",
    "!//**/.env*example",
    "!//**/.env*.sample",
    "!//**/.env*.template",
    "!//**/.env/bin",  # a virtual environment
    "!//**/.env/lib",
    "//**/*.key",
    "//**/*.p12",
    "//**/*.pfx",
    "//**/*key.pem",
    "//**/private*.pem",
    "!//**/*public*key.pem",
    "//**/id_dsa",
    "//**/id_ecdsa",
    "//**/id_ed25519",
    "//**/id_rsa",
    "//**/.credentials.json",
    "//**/.git-credentials",
    "//**/.netrc",
    "//**/.pgpass",
    "//**/.pypirc",
    "//proc/**/environ",
    "~/.aws",
    "!~/.aws/config",
    "~/.claude.json",
    "~/.azure",
    "~/.cargo/credentials",
    "~/.cargo/credentials.toml",
    "~/.codex/auth.json",
    "~/.config/gcloud",
    "~/.config/gh/hosts.yml",
    "~/.docker/config.json",
    "~/.gnupg",
    "~/.kube/config",
    "~/.npmrc",
    "~/.ssh",
)

_SECRET_ENDINGS = ("APIKEY", "PASSPHRASE", "PASSWD", "PASSWORD", "SECRET", "TOKEN")
_SECRET_WORDS = frozenset({"AUTH", "COOKIE", "CREDENTIAL", "CREDENTIALS", "DSN", "KEY", "PASS"})


def is_secret_variable(name: str) -> bool:
    """Whether an environment variable's name suggests a credential."""
    words = name.upper().split("_")
    return any(word in _SECRET_WORDS or word.endswith(_SECRET_ENDINGS) for word in words)
