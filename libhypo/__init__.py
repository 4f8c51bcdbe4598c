"""The investigation loop and change-scope as a library. See docs/library.md.

Nothing is imported here: every command pays for this file at start-up.
"""

__version__ = "0.1.0"
