"""What experiments print."""

EXPERIMENTS: dict[str, str] = {
    # Results
    "found": "已找到",
    "range": "已缩小范围",
    "no-change": "无差异",
    "undecided": "尚无定论",
    "proven": "已证明",
    "not-proven": "未能证明",
    "1 run": "运行 1 次",
    "{n} runs": "运行 {n} 次",
    "{n} runs in all": "共运行 {n} 次",
    "{done} of at most {count} runs": "已运行 {done} 次，最多 {count} 次",
    "the bad end failed {reds} of {runs}": "坏端 {runs} 次中失败 {reds} 次",
    "confidence {share}": "置信度 {share}",
    "broken runs": "无效的运行",
    "to read or cite it": "查看或引用",
    "to see it fail": "重现故障",
    "… {n} more": "…另有 {n} 项",
    # why
    "failure": "故障",
    "cause": "原因",
    "evidence": "证据",
    "ruled out": "已排除",
    "not settled": "尚无定论",
    "the command failed {reds} of {runs} runs": "命令运行 {runs} 次，失败 {reds} 次",
    "… {n} more lines": "…另有 {n} 行",
    "where a red run and a green run first differ": "红色运行与绿色运行最先出现差异之处",
    # bisect
    "undoing it cures the bad end": "撤销它之后，坏端恢复正常",
    "undoing it does not cure the bad end": "撤销它之后，坏端仍未恢复",
    "it could not be undone on the bad end, so it may not be today's cause": (
        "无法在坏端撤销它，因此它未必是当前故障的原因"
    ),
    "to narrow it, ": "要进一步缩小范围，",
    "to find its hunks": "找出其中的改动块",
    # isolate
    "set here only": "仅在此处设置",
    "not set here": "此处未设置",
    "has another value here": "此处的值不同",
    "importing it is enough": "仅导入它就足以致错",
    "without it, the run is broken": "缺少它则运行无效",
    "… {n} more, which --output and --json list": "…另有 {n} 项，可用 --output 或 --json 列出",
    # certify
    "new tests that failed before": "改动前失败的新测试",
    "new tests that pass without it": "没有该改动也能通过的新测试",
    "this branch has no proof to repeat": "本分支没有可重新验证的证明",
    # Earlier topics
    "earlier": "以往课题",
    "the same failure": "相同的故障",
    "also in {files}": "同样涉及 {files}",
    "no cause found": "未找到原因",
    "and {n} more": "另有 {n} 项",
    "{n} more are in --json": "另有 {n} 个，见 --json",
    "to read one": "查看其中一个",
}
