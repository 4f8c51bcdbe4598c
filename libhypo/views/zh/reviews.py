"""The review report, and the audit of a trail."""

REVIEWS = {
    "Reviewer's probe": "复核者的探针",
    "review": "复核者的探针",
    "A merge would take other code than this. Commit or stash the edits to {paths}.": (
        "合并时得到的代码与此不同。请提交或暂存对 {paths} 的改动。"
    ),
    "Edits to acceptance surfaces that --allow approves: {paths}.": "经 --allow 批准的验收面改动：{paths}。",
    (
        "FAIL needs a finding whose command is red, and does not fail that way at the base, or an unapproved edit "
        "to an acceptance surface. PASS needs a review of exactly this change, and no finding that is unreproduced "
        "or was last run on other code. All else is INCOMPLETE. A pre-existing defect never fails a review."
    ): (
        "有评审发现的命令为红、且在基点上不以同样方式失败，或验收面有未经批准的改动，即为 FAIL。正是这份改动经过了"
        "评审，且没有未复现或在其他代码上运行的发现，才是 PASS。其余均为 INCOMPLETE。原已存在的缺陷不会使评审失败。"
    ),
    "If the user approves of the edits to acceptance surfaces: {command}": "若用户批准这些验收面改动：{command}",
    "No findings.": "没有发现。",
    "Nobody has reviewed this change. After a review: {command}": "尚无人评审这份改动。评审之后请运行：{command}",
    "None of this change is committed yet.": "这份改动尚未提交。",
    "Nothing has changed since the merge base, so there is nothing to review.": "自合并基点以来没有改动，无可评审。",
    (
        "REVIEW.md has no heading `Acceptance surfaces` or `验收面`, so it freezes nothing but itself; only the dir"
        "ectory convention applies"
    ): ("REVIEW.md 没有 `Acceptance surfaces` 或 `验收面` 标题，除自身外不冻结任何文件；只适用目录约定"),
    "REVIEW.md lists no acceptance surface as a bullet, so it freezes nothing but itself": (
        "REVIEW.md 没有以列表项列出任何验收面，除自身外不冻结任何文件"
    ),
    "REVIEW.md: {glob} is taken literally: globs have no braces, brackets or negation": (
        "REVIEW.md：{glob} 按字面处理，通配模式不支持花括号、方括号和取反"
    ),
    "Sensitive paths are touched, which asks for a deeper review: {paths}.": (
        "改动涉及敏感路径，需要更深入的评审：{paths}。"
    ),
    "The code has changed since the run of {ids}: {command}": "{ids} 运行之后代码已有变动：{command}",
    "The code has changed since {actor} reviewed it. After a new review: {command}": (
        "{actor} 评审之后代码已有变动。重新评审后请运行：{command}"
    ),
    "The review of change {id} is recorded.": "已记录对改动 {id} 的评审。",
    "The topic has changed nothing. To review its branch as a whole, add --base REF.": (
        "本课题没有任何改动。要评审整个分支，请加上 `--base REF`。"
    ),
    "The topic is closed, so it takes no sign-off. To review its branch, add --base REF.": (
        "课题已结束，不再接受评审签署。要评审其分支，请加上 `--base REF`。"
    ),
    "This acceptance surface was changed without the user's approval.": "此验收面未经用户批准即被改动。",
    "Untracked, and so not under review: {paths}.": "未被跟踪，因而不在评审范围内：{paths}。",
    "at the base another failure in run {id}": "基点上的运行 {id} 是另一种失败",
    "at the base {outcome} in run {id}": "基点上的运行 {id} 为{outcome}",
    "no command was run": "未运行任何命令",
    "no open finding has a command": "未处理的发现都没有命令可运行",
    "topic {topic}, the working tree of {branch} against {commit}": "课题 {topic}，{branch} 的工作树，对比 {commit}",
    "{branch} at {head}, against {commit}, its merge base with {ref}": (
        "{branch}（{head}），对比它与 {ref} 的合并基点 {commit}"
    ),
    "{id} at {place} is {status}.": "{id}（{place}）{status}。",
    "{outcome} in run {id}": "运行 {id} 为{outcome}",
    "{target}; reviewed by {actors}": "{target}；评审人：{actors}",
    "acceptance-surface": "验收面",
    # Trails
    "added to {path} at {time}": "已于 {time} 写入 {path}",
    "{path} has no rows yet; add one: ": "{path} 还没有任何行；添加一行：",
    "correcting rows added to {path}: {n}": "已向 {path} 追加更正行：{n}",
    "supported": "有据",
    "unknown": "无从得知",
    "revert": "还原提交",
    "it undoes {id}": "它撤销了 {id}",
    "no row mentions {kind} ": "没有任何一行提到{kind} ",
    "{n} at fault": "{n} 行有问题",
    "{n} with evidence that is not checked": "{n} 行的证据未核查",
    "{n} unknown to the transcript": "{n} 行无法从会话记录得知",
    "1 commit that no row mentions": "1 个提交未被提及",
    "{n} commits that no row mentions": "{n} 个提交未被提及",
    "audited 1 live row": "已审计 1 个有效行",
    "audited {n} live rows": "已审计 {n} 个有效行",
    "no problems": "没有问题",
    "row": "行",
    "[superseded by row {n}]": "［已被第 {n} 行取代］",
    "{n} {kind}": "{kind} {n} 项",
    (
        "{id} fails at the base too, but this change wrote {place}, so the defect can be its own. Record it with "
        "a test that shows the values, or at the older line, and withdraw this one."
    ): (
        "{id} 在基点上同样失败，但 {place} 出自本次改动，因此可能是它引入的。请用能显示实际值的测试重新记录，或记在"
        "原有的代码行上，再撤回这一条。"
    ),
    # Findings and acceptances
    "Review findings": "评审发现",
    "Accepted changes to acceptance surfaces": "已批准的验收面变更",
    "reproduced": "已复现",
    "pre-existing": "原已存在",
    "unreproduced": "未复现",
    "resolved": "已解决",
    "withdrawn": "已撤回",
    "may be a defect": "可能是缺陷",
    "this version is accepted by {actor}": "{actor} 已按当时内容批准",
    "accepted by {actor} in advance, for the next fix or unit that changes it": "{actor} 已预先批准下一次变更",
    # A trail's second review
    "Attention": "请留意",
    "No flags.": "没有标记。",
    "row {n}": "第 {n} 行",
    "superseded since": "此后已被取代",
    "flagged earlier by {model}": "此前由 {model} 标记",
    "Rows added since this review: {n}.": "此次复核之后新增的行数：{n}。",
    "The author declared no known model, so the family may be the same.": "作者未声明已知模型，两者可能同属一系。",
}
