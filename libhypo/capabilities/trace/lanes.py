"""Lanes: the kinds of explanation, each of which gets its own search."""

import re

from libhypo.protocol.state import Hypothesis

# lane: the question that it asks
DEFAULT_LANES = {
    "code-path": "Does the code do something other than what was meant?",
    "config-env": "Does a setting, a version or the environment differ where it happens?",
    "measurement-artifact": "Is the measurement wrong: the query, the sample, or one key reused across entities?",
}
LANES = DEFAULT_LANES | {
    "timing": "Does it depend on order, concurrency, retries or a clock?",
    "data": "Is stored or incoming data other than what the code assumes?",
    "upstream": "Did a dependency or another service change?",
}
_SPELLINGS = {
    "code-path": r"code(?:path)?|implementation|代码(?:路径)?",
    "config-env": r"(?:config(?:uration)?|env(?:ironment)?|配置|环境){1,2}",
    "measurement-artifact": r"(?:measure(?:ment)?|art[ie]facts?|测量|假象){1,2}",
}


def lane_name(typed: str) -> str:
    """Return one name for every spelling: `Configuration and environment` is config-env."""
    words = re.findall(r"[^\W_]+[+#]*", typed.casefold())
    joined = "".join(word for word in words if word != "and").replace("与", "")
    return next((lane for lane, form in _SPELLINGS.items() if re.fullmatch(form, joined)), "-".join(words))


def lane_of(hypothesis: Hypothesis) -> str:
    """Return its lane, or "" if none was given."""
    return lane_name(hypothesis.traits.get("lane", ""))
