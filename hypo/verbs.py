"""The verb table: the one source for dispatch, help, executables, man pages and completion."""

# group: {verb: summary}
GROUPS = {
    "With no topic": {
        "why": "find out why a command fails: it chooses the experiments",
        "bisect": "find the commit that made a command fail, even if only at times",
        "isolate": "find the hunks, tests, variables or lines that make a command fail",
        "certify": "prove that a change is the cure, or repeat a closed topic's proof",
    },
    "In a topic": {
        "start": "open a topic in its own worktree, and record the baseline",
        "add": "put a hypothesis on the board",
        "round": "test the next hypothesis",
        "probe": "run and record a test that fails while the defect is there",
        "fix": "submit the edits made since the diagnosis",
        "close": "end the topic",
        "status": "show where the topic stands, and what comes next",
    },
    "Judge": {
        "verdict": "say whether the hypothesis is true",
        "review": "approve a verdict or a fix, or send it back",
        "rank": "record what the round taught, and reorder the board",
    },
    "Steer": {
        "decide": "give the user's word at a gate",
        "set": "revise a hypothesis, or the topic's framing",
        "edit": "revise the board in an editor",
        "cost": "stop for the user before a costly fix",
        "retract": "withdraw the round's diagnosis",
        "exec": "run a command in the topic's environment, unrecorded",
        "proof": "file screenshots, captures and other evidence",
    },
    "Read": {
        "board": "show the hypotheses and the plan",
        "log": "show what each round concluded",
        "show": "show a round, a hypothesis or a run",
        "list": "list the topics of every worktree",
        "path": "print the topic's worktree",
    },
    "Agents": {
        "brief": "tell a fresh agent all that it needs for the next step",
        "tell": "leave an instruction for a role's next brief",
        "report": "write the completion report, from recorded facts",
    },
    "Explain": {
        "evidence": "record a graded observation for or against hypotheses",
        "trace": "rank competing explanations, and try to refute the leader",
    },
    "Audit": {
        "unit": "plan small changes, and keep or revert each by its check",
        "trail": "keep a decision trail, and check it against the facts",
    },
    "Guard": {
        "scan": "find edited acceptance tests and swallowed errors",
        "finding": "record what a reviewer found",
        "hook": "answer an agent client's hook event",
        "install": "set up hooks, the skill, man pages or completion",
        "doctor": "show what is installed, and when each hook last ran",
    },
    "Maintain": {
        "verify": "check every archive, as in CI",
        "commit": "commit what is pending, or finish a commit that failed",
        "render": "write what is pending into the topic's folder",
        "restore": "bring back a failed attempt, or a file that stayed local",
        "withhold": "take a file out of the archive",
        "reconcile": "join a topic that two branches continued",
    },
}
VERBS = {verb: summary for verbs in GROUPS.values() for verb, summary in verbs.items()}


def overview() -> str:
    """Return one screen: the first two groups in full, the others a line each."""
    groups = list(GROUPS.items())
    full = [line for group, verbs in groups[:2] for line in (group, *(f"  {verb:9}{verbs[verb]}" for verb in verbs))]
    others = groups[2:]
    return "\n".join(
        [
            "usage: git hypo [-t TOPIC] [--as NAME] [--json] VERB [OPTION…]",
            "",
            *full,
            *(f"{group:11}{'  '.join(verbs)}" for group, verbs in others),
            "git hypo VERB -h lists a verb's options; git hypo help VERB explains it.",
            "",
        ]
    )
