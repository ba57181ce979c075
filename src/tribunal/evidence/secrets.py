"""Files that hold credentials. They are frozen only when the user names them."""

import re

_NAMED_LIKE_ONE = re.compile(
    r"""(?:^|/)(?:
        \.envrc | \.env(?:[._-][^/]*)? | [^/]+\.env(?:\.(?:local|bak|old|orig))? | \.flaskenv | \.dev\.vars
      | [^/]*id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][^/.]*)?(?:\.(?:bak|old))?
      | [^/]+\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|keytab|kdbx|tfstate(?:\.backup)?)
      | [._]netrc | \.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|s3cfg|boto|my\.cnf|vault-token|dockercfg)
      | \.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|ini|cfg|conf|txt|xml|csv|properties|(?:auto\.)?tfvars)
      | \.credentials | \.secrets | (?:\.aws|\.gem|\.cargo)/credentials | \.docker/config\.json | \.kube/config
      | kubeconfig | client_secret[^/]*\.json | service[_-]?account[^/]*\.json | \.(?:ssh|gnupg)/.+
    )$""",
    re.I | re.X,
)
_MADE_TO_SHARE = re.compile(r"(?:[._-]|^|/)(?:example|sample|template|dist)(?:\.\w+)?$|\.pub$", re.I)
_CODE = re.compile(r"(?:^|/)(?:templates|\.github/workflows)/[^/]*\.ya?ml$")
# The whole file is a key. Source code that only mentions one must still be reviewed.
_A_KEY = re.compile(
    rb"""(?:\xef\xbb\xbf)?\s*(?:
        (?:Bag\ Attributes|-----BEGIN).*?PRIVATE\ KEY(?:\ BLOCK)?-----
      | PuTTY-User-Key-File
      | (?:\#[^\n]*\n)*AGE-SECRET-KEY-
      | \{.*?"private_key"\s*:\s*"-----BEGIN
    )""",
    re.S | re.X,
)


def by_name(path: str) -> bool:
    return bool(_NAMED_LIKE_ONE.search(path)) and not (_MADE_TO_SHARE.search(path) or _CODE.search(path))


def by_content(data: bytes) -> bool:
    return bool(_A_KEY.match(data, 0, 16_384))
