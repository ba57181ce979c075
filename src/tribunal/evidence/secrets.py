"""Files that hold credentials. They are frozen only when the user names them."""

import re

_DATA = r"(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties|(?:auto\.)?tfvars)"
_STAGE = r"(?:local|dev|development|test|stage|staging|prod|production|bak)"
_BACKUP = re.compile(r"(?:~|#| copy(?: \d+)?|\.(?:bak|backup|old|orig|save|sw[op]|tmp|\d+))+$|(?<![^/])#", re.I)
_NAMED_LIKE_ONE = re.compile(
    rf"""(?:^|/)(?:
        \.envrc | \.env(?:[._-][^/]*)? | [^/]+\.env(?:\.{_STAGE})? | env\.{_STAGE} | \.flaskenv | \.dev\.vars
      | \.envs?/(?:\.?{_STAGE}(?:/[^/]+)?|\.[^/]+)
      | (?:[^/]*[._-])?id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?
      | [^/]+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|tfstate)
      | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|s3cfg|boto|my\.cnf|vault-token|dockercfg)
      | (?:[^/]*[._-])?(?:credentials|secrets?)(?:[._-]{_STAGE})?\.{_DATA} | \.?(?:credentials|secrets)
      | \.?secrets/[^/.]+(?:\.{_DATA})? | \.docker/config\.json | \.kube/config | kubeconfig(?:\.{_DATA})?
      | client_secret[^/]*\.json | service[_-]?account[^/]*\.json | \.(?:ssh|gnupg)/.+
    )$""",
    re.I | re.X,
)
_MADE_TO_SHARE = re.compile(r"(?:[._-]|^|/)(?:example|sample|template|dist)(?:\.\w+)?$|\.pub$", re.I)
# Code is reviewed, whatever it is called and whatever it quotes.
_CODE = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|go|rs|rb|php|java|kt|swift|[ch](?:pp)?|cs|(?:ba|z)?sh|ps1|sql)$"
    r"|(?:^|/)(?:templates|\.github/workflows)/[^/]*\.ya?ml$"
)
_A_KEY = re.compile(
    rb"""(?:^[ \t\xef\xbb\xbf\xfe\xff]*|"private_key"\s*:\s*")-----BEGIN[ A-Z\d]*PRIVATE\ KEY
      | ^PuTTY-User-Key-File | ^AGE-SECRET-KEY-""",
    re.M | re.X,
)
_READ = 1 << 16


def is_code(path: str) -> bool:
    return bool(_CODE.search(path))


def by_name(path: str) -> bool:
    if is_code(path):
        return False
    original = _BACKUP.sub("", path)
    return any(map(_NAMED_LIKE_ONE.search, {path, original})) and not _MADE_TO_SHARE.search(original)


def by_content(path: str, data: bytes) -> bool:
    start = data[:_READ].replace(b"\0", b"")  # As a key looks in UTF-16.
    if (b"KEY" not in start and b"PuTTY" not in start) or is_code(path) or data.startswith(b"#!"):
        return False
    return bool(_A_KEY.search(start))
