"""Find a small part of a list that has an effect, by halving."""

from collections.abc import Callable, Sequence


def fewest(suffices: Callable[[Sequence[str]], bool], given: list[str], paths: list[str]) -> list[str]:
    """Return a part of `paths` that suffices with `given`, which alone does not."""
    if len(paths) == 1:
        return paths
    first, second = paths[: len(paths) // 2], paths[len(paths) // 2 :]
    if suffices(given + first):
        return fewest(suffices, given, first)
    later = fewest(suffices, given + first, second)
    return later if suffices(given + later) else fewest(suffices, given + later, first) + later
