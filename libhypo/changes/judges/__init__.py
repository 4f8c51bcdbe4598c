"""Tell the parts of a change that edit a judge, which decides whether a check passes, from those that are the work.

It reads commands and files, and runs nothing.
"""

from libhypo.changes.judges.definitions import new_definitions
from libhypo.changes.judges.edits import JudgeEdit, edited_judges

__all__ = ["JudgeEdit", "edited_judges", "new_definitions"]
