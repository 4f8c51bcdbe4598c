"""Tell a command that runs tests from one that only mentions them."""

from libhypo import shell

_LIMIT = 256 << 10


def testing_part(command: str) -> str:
    """Return the command from its test run on, however it was spaced or redirected; "" if it runs no tests.

    What comes first, such as an edit made with sed, is dropped. A change of folder is not.
    """
    commands = [one.words for one in shell.split(command) if one.words] if len(command) <= _LIMIT else []
    first = next((index for index, words in enumerate(commands) if shell.may_run_tests(words)), None)
    if first is None:
        return ""
    from shlex import join

    return "; ".join(
        join(words) for index, words in enumerate(commands) if index >= first or words[0] in ("cd", "pushd")
    )
