"""The units' words in Chinese."""

CHINESE = {
    "Planned units": "计划单元",
    "Unit": "单元",
    "Risk": "风险",
    "After": "依赖",
    "Before": "改动前",
    "Check": "检查",
    "check": "检查",
    "guard": "守护",
    "already passes": "已经通过",
    "Flagged": "注意",
    "Latest steps": "最近步骤",
    "reverted": "已回滚",
    "lower": "越低",
    "higher": "越高",
    "{value}, {better} is better": "{value}，{better}越好",
    "high rigor, self-reviewed": "高严格度，自行复核",
    "high rigor, each unit is reviewed": "高严格度，逐个单元复核",
    "the plan waits for the user's go": "计划等待用户确认",
    # Statuses and results
    "verified": "已验证",
    "not-verified": "未通过验证",
    "in-review": "等待复核",
    "dropped": "已放弃",
    "VERIFIED": "已验证",
    "NOT VERIFIED": "未通过验证",
    "INCONCLUSIVE": "无法判断",
    "IN REVIEW": "等待复核",
    "SENT BACK": "退回",
    "DROPPED": "已放弃",
    # Flags
    "its check already passes, so it cannot show a change": "其检查已经通过，无法体现改动",
    "it is a guard, but does not pass yet": "它是守护检查，但尚未通过",
    "its check was broken before any change": "其检查在改动前运行无效",
    "the overall predicate has not been seen to fail": "完成条件尚未失败过",
    # Causes
    "its check failed before the change, and passes now": "检查在改动前失败，现已通过",
    "its guard still passes": "守护检查仍然通过",
    "its metric is better": "指标变好",
    "its check fails": "检查未通过",
    "its metric is worse": "指标变差",
    "its metric is better, but misses its limit": "指标变好，但未达到界限",
    "it breaks a guard": "破坏了守护检查",
    "the suite has regressed": "测试套件出现回归",
    "a run is broken, and proves nothing": "运行无效，不能说明问题",
    "the difference is within noise": "差异在噪声范围内",
    "its check already passes without the change, so it shows nothing": "没有改动时检查也能通过，不能说明问题",
    "its check is broken without the change, so it was never seen to fail": "没有改动时检查运行无效，从未真正失败过",
    "a run is lacking": "缺少运行记录",
    # Briefs
    "Read the patch. Approve only if it does what the title says, within the scope, and not by a trick.": (
        "请阅读补丁。只有它在范围之内、不靠取巧地完成了标题所述的工作，才可通过。"
    ),
    "Make the smallest change that passes this check. Leave the check's own files alone, and do not commit.": (
        "请做出能通过此检查的最小改动。不要修改检查自身的文件，也不要提交。"
    ),
}
