"""The reports' words in Chinese. The status words stay as they are."""

CHINESE = {
    "Report": "完成报告",
    "Works": "有效性",
    "No regression": "无回归",
    "Risk": "风险",
    "Undo": "撤销方法",
    "The record": "完整记录",
    "up to event": "截至事件",
    "commit": "提交",
    # Why a report has its status
    "It is closed as solved, on evidence that the tool checked.": "课题已解决并结束，证据经工具核验。",
    "It is closed as solved, but the suite could not show that nothing broke.": (
        "课题已按解决结束，但测试套件无法证明没有回归。"
    ),
    "The cause lies outside, and is only mitigated.": "原因在外部，目前仅作缓解。",
    "The problem showed again after the approved fix.": "修复通过复核后，问题再次出现。",
    "The cause is confirmed, and its fix failed: {ids}.": "原因已确诊，但修复失败：{ids}。",
    "The cause is confirmed, and the user put its fix off: {ids}.": "原因已确诊，用户决定暂缓修复：{ids}。",
    "What is left cannot be measured now: {ids}.": "剩余假设目前无法测量：{ids}。",
    "The evidence refutes all that still mattered: {ids}.": "证据否定了所有仍有意义的方向：{ids}。",
    "The last try of a unit failed its checks: {ids}.": "单元的最近一次尝试未通过检查：{ids}。",
    "It is closed as solved, but a reproduced finding is still open: {ids}.": (
        "课题已按解决结束，但仍有已复现的评审发现未处理：{ids}。"
    ),
    "It was abandoned before the evidence settled it.": "证据尚无定论，课题已放弃。",
    "It waits for the user's decision.": "等待用户决定。",
    "A fix is approved, but the topic is not closed.": "修复已通过复核，但课题尚未结束。",
    "The work is under way.": "工作仍在进行。",
    "Two branches continued it, and their ledgers are not joined yet.": "两个分支各自推进了课题，账本尚未合并。",
    # Its sections
    "verified": "已验证",
    "not-verified": "未通过验证",
    "in-review": "复核中",
    "dropped": "已放弃",
    "refuted": "未通过验证，已放弃",
    "Predicted": "事先预测",
    "Predicted after the start": "开始后补记的预测",
    "Revised to": "修订为",
    "What happened": "实际情况",
    "no cause is confirmed": "尚未确诊任何原因",
    "Approved by": "复核人",
    "Before the fix": "修复前",
    "After the fix": "修复后",
    "At closing": "结束时",
    "Not shown: no fix is approved.": "未证实：没有通过复核的修复。",
    "Not checked: no suite was set.": "未检查：没有设置测试套件。",
    "Not checked: no fix is approved.": "未检查：没有通过复核的修复。",
    "None is recorded.": "没有记录。",
    "It is self-reviewed: nobody else checked the work.": "自行复核：没有他人检查过。",
    "No reproduction was seen to fail before the work.": "动手之前没有见到复现命令失败。",
    "The failure comes and goes, so clean runs make it unlikely, not impossible.": (
        "故障时有时无，连续通过只说明它不太可能再出现。"
    ),
    "no regression test was recorded with the fix": "修复没有记录回归测试",
    "nobody reviewed it": "未经复核",
    "no suite was run": "没有运行测试套件",
    "the suite could not be compared": "测试套件无法比较",
    "Not tested": "未验证",
    "The success criterion or its commands were revised after the start.": "成功判据或其命令在开始后被修订过。",
    "Nothing to undo: no change to the source was approved.": "无需撤销：没有通过复核的源码改动。",
    "From the repository's root. It works after a squash too, and unlike git revert it keeps the record.": (
        "在仓库根目录运行。压缩合并后同样可用；与 git revert 不同，它会保留记录。"
    ),
    # The postmortem
    "Postmortem": "事后复盘",
    "Summary": "概要",
    "Impact": "影响",
    "Timeline": "时间线",
    "Root cause": "根本原因",
    "Guardrails": "防护措施",
    "Time (UTC)": "时间（UTC）",
    "Event": "事件",
    "Who": "执行者",
    "TODO, for a person to write": "TODO，需人工补写",
    "Who was affected, how badly, and for how long?": "影响了谁，程度如何，持续多久？",
    "When did the problem begin, how was it noticed, and when did the fix reach users?": (
        "问题何时开始，如何被发现，修复何时到达用户？"
    ),
    "Why was this possible, and why was it not caught sooner?": "为什么会发生，为什么没有更早发现？",
    "What else will prevent it or reveal it sooner, who does that, and by when?": (
        "还有哪些措施能预防或更早发现它，由谁负责，何时完成？"
    ),
}
