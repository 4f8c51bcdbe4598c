"""Tell which files hold content that git was told to keep out."""

from collections.abc import Collection

from libhypo.git.checkout import Checkout
from libhypo.git.commits import hidden_flags
from libhypo.git.runner import joined, split


def filters(checkout: Checkout, paths: Collection[str]) -> dict[str, str]:
    """Return the name of each path's filter, where it has one."""
    fields = split(checkout.exact("check-attr", "-z", "--stdin", "filter", stdin=joined(paths))) if paths else []
    named = zip(fields[::3], fields[2::3], strict=True)
    return {path: name for path, name in named if name not in ("unspecified", "unset", "set")}


def partly_kept_out(checkout: Checkout, paths: Collection[str]) -> set[str]:
    """Return the files of which an index flag or a clean filter may hide a part. Git LFS hides nothing."""
    return {*hidden_flags(checkout, paths), *(path for path, name in filters(checkout, paths).items() if name != "lfs")}
