"""The errors, hints and notes of agents, the guard, traces and units."""

CAPABILITIES = {
    "hand-offs run one at a time, and agents are already at work in this worktree": (
        "交接一次只能进行一个，而此工作树中已有代理在工作"
    ),
    "follow them with git hypo status, or leave word: git hypo tell ROLE -m TEXT": (
        "可用 git hypo status 跟进，或给它们留言：git hypo tell ROLE -m TEXT"
    ),
    "it is the {}'s turn, and git config has no {}": "轮到{0:t}了，但 git config 中没有 {1}",
    "or take the step yourself: git hypo brief": "或自己完成这一步：git hypo brief",
    "a role's command never comes from a committed file, and {} is set in {}": (
        "角色的命令不得来自已提交的文件，而 {0} 设置在 {1} 中"
    ),
    "take it out of that file, then: {}": "请把它从该文件中移除，然后：{0:t}",
    "{} {} was recorded in the {}'s step, and is the {}'s to take": (
        "{0:w} {1:w} 记录在{2:t}的步骤中，但这一步应由{3:t}完成"
    ),
    "read it in git hypo log; git hypo retract -m WHY withdraws an open round": (
        "请在 git hypo log 中查看；git hypo retract -m WHY 可撤回未结束的一轮"
    ),
    "the {} may not edit the source, and changed {}": "{0:t}不得修改源码，却改动了 {1:l}",
    "nothing was reverted: keep or undo those edits in the worktree": (
        "没有回滚任何内容：请在工作树中保留或撤销这些改动"
    ),
    "the {} timed out after {} s; what it recorded stands": "{0:t}在 {1} 秒后超时；已记录的内容仍然有效",
    "allow more time with --timeout SECONDS": "可用 --timeout SECONDS 放宽时限",
    "the {} recorded nothing": "{0:t}没有记录任何内容",
    "the {} recorded nothing (exit {})": "{0:t}没有记录任何内容（退出码 {1}）",
    "the {} recorded nothing (signal {})": "{0:t}没有记录任何内容（信号 {1}）",
    "check that git config hypo.{} reads its brief on stdin, and may run git hypo": (
        "请确认 git config hypo.{0} 所设的命令会从标准输入读取简报，且有权运行 git hypo"
    ),
    "{}; if they agree: {}": "{0:t}；如果用户同意：{1}",
    "the work needed rework {} times in a row": "工作已连续 {0} 次被退回",
    "settle what is wrong: git hypo tell diagnostician|reviewer -m TEXT": (
        "请先弄清问题所在：git hypo tell diagnostician|reviewer -m TEXT"
    ),
    "the {} left its step unfinished {} times in a row": "{0:t}已连续 {1} 次未完成其步骤",
    "help it on: git hypo tell {} -m TEXT": "给它一些提示：git hypo tell {0} -m TEXT",
    "{} is closed as {}": "{0:w} 已结束：{1:t}",
    "the user is needed: {}": "需要用户介入：{0:t}",
    "{} rounds are done": "已完成 {0:w} 轮",
    "{} round is done": "已完成 {0:w} 轮",
    "a finding cites a run that is not recorded": "评审发现引用了一次未记录的运行",
    "over {} MiB": "超过 {0:w} MiB",
    "binary, or not UTF-8": "是二进制文件，或不是 UTF-8",
    "no rules for this language": "没有适用于该语言的规则",
    "in part: the syntax at line {} is not understood": "仅扫描了一部分：无法解析第 {0} 行的语法",
    "cannot read {}, so it cannot be scanned": "无法读取 {0}，因此不能扫描",
    "give this user access to that file, and run the command again": "请授予当前用户访问该文件的权限，再重新运行命令",
    "{} is not FILE:LINE": "{0} 不是 FILE:LINE 格式",
    "as in: src/cart.py:42": "例如：src/cart.py:42",
    "{} ends at line {}": "{0} 只有 {1} 行",
    "name a line of the file as it is now": "请指定该文件当前内容中的一行",
    "it fails in {}; once more, with --expect {}": "它在 {0} 中失败；加上 --expect {1} 再运行一次",
    "if this failure is the defect itself, record it with --expect {}": (
        "如果这个失败正是缺陷本身，记录时请加上 --expect {0}"
    ),
    "red; now at the base, to see whether it was there before": "结果为红；现在到基点上运行，看问题是否原已存在",
    "a class has 1 to {} characters": "类别须为 1 到 {0} 个字符",
    "as in: --class swallowed-error": "例如：--class swallowed-error",
    "run {} is no search that found a cause": "运行 {0} 不是一次找到了原因的搜索",
    "give its test instead: -- COMMAND": "请改为给出它的测试：-- COMMAND",
    "there is no finding {}": "没有评审发现 {0}",
    "only the user approves a change to an acceptance surface ({}): {}": "只有用户能批准验收面（{0:t}）的变更：{1:l}",
    "if the user agrees to the change as it is now: {}": "如果用户同意当前这份变更：{0}",
    "then {}": "然后{0:T}",
    "{} is no acceptance surface ({}), and holds none that has changed": (
        "{0} 不是验收面（{1:t}），其下也没有发生变更的验收面"
    ),
    "nothing waits to be accepted: git hypo status": "没有等待批准的内容：git hypo status",
    "install the scan extra: {} -m pip install 'git-hypo[scan]'": (
        "请安装 scan 附加组件：{0} -m pip install 'git-hypo[scan]'"
    ),
    "scanning code needs ast-grep-py, which is not installed": "扫描代码需要 ast-grep-py，但它尚未安装",
    "or check the surfaces alone: --acceptance-only": "或只检查验收面：--acceptance-only",
    "a repository of its own": "它是独立的仓库",
    "directory convention": "目录惯例",
    "{} has over {} wildcards": "{0} 的通配符超过 {1} 个",
    "write it more simply": "请写得简单些",
    "{} is a symlink to no file of the repository": "{0} 是符号链接，且未指向仓库内的文件",
    "make it a plain file": "请改为普通文件",
    "{} is over the limit of {} MiB": "{0} 超出 {1} MiB 的上限",
    "shorten it": "请缩短它",
    "{} is not UTF-8, so its surfaces cannot be read": "{0} 不是 UTF-8，无法读取其中的验收面",
    "save it as UTF-8": "请另存为 UTF-8",
    "{} exists, and is not this trace": "{0} 已存在，且不是本次溯因",
    "name another file, or remove it": "请换一个文件，或将其删除",
    "the file's discriminating probe is left out: the one recorded here has a command": (
        "未采用文件中的判别探针：此处已记录的探针带有命令"
    ),
    "the file's ranking is not taken over; by earned evidence it is {}": (
        "未采用文件中的排名；按已证实的证据，排名为 {0:l}"
    ),
    "fix that key, or leave it out; git hypo trace export prints the shape": (
        "请改正或去掉该键；git hypo trace export 可输出正确的结构"
    ),
    "an object": "对象",
    "a list": "列表",
    "true or false": "true 或 false",
    "a number": "数字",
    "{} must be {}, and is {}": "{0:t} 应为 {1:t}，实际为 {2:t}",
    "the top level": "顶层",
    "a tier from 1 to 6": "1 到 6 的证据等级",
    "at most {} sources": "最多 {0:w} 个来源",
    "{}: not stated yet": "{0}：尚未说明",
    "the file is over the limit of {} MiB": "文件超出 {0} MiB 的上限",
    "name a trace.json": "请指定一个 trace.json",
    "the file is not UTF-8 text": "文件不是 UTF-8 文本",
    "the file is not JSON: {}": "文件不是 JSON：{0}",
    "fix it, or name a trace.json": "请改正它，或指定一个 trace.json",
    "an object, with keys such as hypotheses": "含有 hypotheses 等键的对象",
    "hypotheses is over the limit of {} entries, or of {} claims in all": (
        "hypotheses 超出上限：最多 {0} 项，论断合计最多 {1} 条"
    ),
    "import only the part that matters": "请只导入要紧的部分",
    "run {}": "运行 {0:w}",
    "{} names no evidence, such as E1 or an approved R01": "{0} 不是证据的名称；证据应形如 E1，或是已通过复核的 R01",
    "see the ids: git hypo trace": "查看编号：git hypo trace",
    "record one (git hypo probe -- COMMAND, or git hypo proof FILE --purpose P), and pass its id as --source": (
        "请先记录一条（git hypo probe -- COMMAND 或 git hypo proof FILE --purpose P），再把其编号传给 --source"
    ),
    "pass --source FILE:LINE, a commit, a run or a proof; a URL is not checked": (
        "请传入 --source FILE:LINE，或一个提交、一次运行、一份证据文件；URL 不会被核查"
    ),
    "pass a second --source": "请再传入一个 --source",
    "evidence bears on a hypothesis": "证据必须针对某个假设",
    "pass --for H, --against H or --gap H": "请传入 --for H、--against H 或 --gap H",
    "one observation takes one side on H{}": "一条观察对 H{0} 只能持一种立场",
    "record each side as its own observation": "请把正反两面各记为一条观察",
    "there is no tier {}": "没有 {0} 级",
    "pass --tier 1 to 6": "请传入 --tier 1 到 6",
    "an observation has at most {} sources": "一条观察最多有 {0} 个来源",
    "cite those that matter": "请只引用要紧的来源",
    "tier {} ({}) needs {}": "{0:w} 级（{1:t}）需要{2:t}",
    "or claim less: --tier 4 for an inference, 5 for circumstance": "或降低所称的等级：推断用 --tier 4，间接证据用 5",
    "that evidence is withdrawn already": "该证据已被撤回",
    "see what stands: git hypo trace": "查看仍然有效的证据：git hypo trace",
    "{} is an approved round, and only another round replaces it": "{0} 是已通过复核的一轮，只能由另一轮取代",
    "a rebuttal takes two hypotheses that still stand": "反驳需要两个仍然成立的假设",
    "the strongest runner-up challenges the leader, and that is {} against {}": (
        "应由最强的次优假设质疑首位假设，即 {0} 质疑 {1}"
    ),
    "the answer must cite evidence that stands, for {} or against {}": (
        "答复必须引用仍然有效的证据：{0} 的正据，或 {1} 的反据"
    ),
    "pass --cite with any of {}": "请用 --cite 引用其中任意一条：{0:l}",
    "record some first: git hypo evidence --for {} --source POINTER -m CLAIM": (
        "请先记录证据：git hypo evidence --for {0} --source POINTER -m CLAIM"
    ),
    "{} has stronger evidence than {}, and a concession cannot outweigh that": "{0} 的证据强于 {1}，认输不能推翻这一点",
    "record what changed your mind: git hypo evidence --against {} --tier N --source POINTER -m CLAIM": (
        "请记录让你改变看法的证据：git hypo evidence --against {0} --tier N --source POINTER -m CLAIM"
    ),
    "or let {} stand: {}": "或保留 {0}：{1}",
    "no challenge waits for an answer": "没有等待答复的质疑",
    "H{} is named twice": "H{0} 被指定了两次",
    "name two hypotheses": "请指定两个假设",
    "H{} and H{} are merged through another hypothesis": "H{0} 与 H{1} 是经由另一个假设合并的",
    "undo that first: git hypo trace separate H{} H{} -m WHY": (
        "请先撤销那次合并：git hypo trace separate H{0} H{1} -m WHY"
    ),
    "{} is merged into H{} already": "{0} 已并入 H{1}",
    "name H{}, or undo that: git hypo trace separate {} H{} -m WHY": (
        "请改用 H{0}，或撤销那次合并：git hypo trace separate {1} H{2} -m WHY"
    ),
    "a merge on evidence needs support for {} and for {}, each from a checked source of its own": (
        "依据证据合并时，{0} 和 {1} 都须有正据，且各有经过核查的独立来源"
    ),
    "record that evidence, or keep them apart: git hypo trace separate {} {} -m WHY": (
        "请记录这些证据，或让两者保持独立：git hypo trace separate {0} {1} -m WHY"
    ),
    "where you looked and found nothing: {}": "若已查找但一无所获：{0}",
    "the report lacks:": "报告尚缺：",
    "or see it as it is: git hypo trace report --draft": "或查看当前的草稿：git hypo trace report --draft",
    "it is a folder": "它是目录",
    "proof {}": "证据文件 {0:w}",
    "it names no single run of this topic": "它不能唯一对应本课题的某次运行",
    "the topic's own pages are no evidence": "课题自身的页面不能作为证据",
    "only its URL can be cited": "只能引用它的 URL",
    "{} does not resolve: {}": "无法定位 {0}：{1:t}",
    "{}. It is kept, but does not count as a source": "{0:t}。已予保留，但不计为来源",
    "two hypotheses merge only for one mechanism or for independent evidence, never for sounding alike": (
        "两个假设只能因同一机制或独立证据而合并，不能只因说法相近"
    ),
    "pass --basis mechanism or --basis evidence, or: git hypo trace separate H{} H{} -m WHY": (
        "请传入 --basis mechanism 或 --basis evidence，或者：git hypo trace separate H{0} H{1} -m WHY"
    ),
    "there is no hypothesis to probe": "没有可供探测的假设",
    "no discriminating probe is recorded": "尚未记录判别探针",
    "the recorded probe tests {}, not {}": "已记录的探针验证的是 {0}，而不是 {1}",
    "a recorded run that is neither broken nor withdrawn, or a proof": "一次已记录、有效且未撤回的运行，或一份证据文件",
    "a source that resolves": "一个能够定位的来源",
    "two distinct sources": "两个不同的来源",
    "the check of {}": "{0:w} 的检查",
    "the overall predicate": "总体完成条件",
    "undo that edit, or record it as a change of its own: git hypo unit set{} -m WHY": (
        "请撤销该改动，或把它单独记为一次变更：git hypo unit set{0} -m WHY"
    ),
    "if that file is the work, not the check: git hypo unit set{} --subject {} -m WHY": (
        "如果该文件是工作内容而不是检查：git hypo unit set{0} --subject {1} -m WHY"
    ),
    "a unit may not edit a check, and {} is part of {}": "单元不得修改检查，而 {0:l} 属于“{1:t}”",
    "{} is not a unit of the plan": "{0} 不是计划中的单元",
    "see the ids: git hypo unit list": "查看编号：git hypo unit list",
    "add the check": "新增检查",
    "revise the check": "修订检查",
    "if the predicate is at fault: {}": "如果是完成条件有误：{0}",
    "the --done predicate already passes before the work, so it cannot show that the work is done; the topic is open": (
        "--done 完成条件在动手之前就已通过，无法说明工作已完成；课题已开启"
    ),
    "give one that fails until then: {}": "请给出一个在完成之前会失败的条件：{0}",
    "name the unit to revise": "请指明要修订的单元",
    "as in: git hypo unit set U1 --risk high -m WHY": "例如：git hypo unit set U1 --risk high -m WHY",
    "solved needs the --done predicate green now, and it is red": (
        "以“已解决”结束要求 --done 完成条件此刻为绿，但它是红的"
    ),
    "plan more: {}": "继续规划：{0}",
    "{} was verified, and its check no longer holds on the branch: git hypo show {}": (
        "{0} 曾通过验证，但其检查在分支上已不再成立：git hypo show {1}"
    ),
    "mend that in a new unit: {}": "请用新的单元修复它：{0}",
    "or, if later work has outdated the check: git hypo unit set {} --check COMMAND -m WHY": (
        "或者，如果后续工作已使该检查过时：git hypo unit set {0} --check COMMAND -m WHY"
    ),
    "someone else moved the plan on while this step ran": "这一步运行期间，其他人推进了计划",
    "units are worked on between rounds: {} is in {}": "单元只能在两轮之间进行：{0} 正处于“{1:t}”阶段",
    "the plan stands still until {} is reviewed": "{0} 复核完成之前，计划不能推进",
    "{} is {}; further work is a new unit": "{0} 的状态是“{1:t}”；后续工作请新建单元",
    "{} comes after {}, still open": "{0} 依赖于尚未完成的 {1:l}",
    "{} came from another branch, and was never measured on this one": "{0} 来自另一个分支，从未在本分支上测量过",
    "before any edit, run: git hypo unit set {} -m WHY": "请在任何改动之前运行：git hypo unit set {0} -m WHY",
    "the unit's title is empty": "单元的标题为空",
    "a guard on a metric needs a limit to keep": "针对指标的守护检查需要一个界限",
    "add --above X or --below X": "请加上 --above X 或 --below X",
    "U{} would come after itself": "U{0} 将会依赖于它自己",
    "see the order: git hypo unit list": "查看顺序：git hypo unit list",
    "no unit waits for a review": "没有等待复核的单元",
    "every unit has to be verified, or dropped with a reason; open: {}": (
        "每个单元都必须通过验证，或说明理由后放弃；尚未完成：{0:l}"
    ),
    "{} is not verified by its runs: {}": "{0} 的运行结果不足以通过验证：{1:t}",
    "a unit's check is measured before any change": "单元的检查须在任何改动之前测量",
    "high rigor, and no other, has each unit reviewed": "只有高严格度才逐个复核单元，且必须复核",
    "a run was red on this try of {}": "{0} 的本次尝试中有一次运行为红",
    "a unit is dropped with a reason": "放弃单元必须说明理由",
    "the plan passes the checkpoint once, and it has": "计划只需确认一次，而它已经确认过了",
    "only what the other side of a merge has settled is carried": "只能并入合并的另一方已有定论的内容",
    "solved needs a predicate that has failed, and is green now": "以“已解决”结束要求完成条件曾经失败，且此刻为绿",
    "that limit makes {} better, and --better says {}": "该界限意味着 {0} 更好，而 --better 给的是 {1}",
    "leave one out": "请去掉其中之一",
    "this metric looks like one that should rise": "这个指标看起来应当越高越好",
    "say so: --better higher, or lower": "请明确指定：--better higher 或 lower",
    "--better, --above and --below go with --metric": "--better、--above 和 --below 只能与 --metric 同用",
    "name it too: git hypo unit try {} --path PATH…": "请把它也列上：git hypo unit try {0} --path PATH…",
    "there are no edits for {} to measure; left out: {}": "{0} 没有可供测量的改动；未纳入：{1:l}",
    "there are no edits for {} to measure": "{0} 没有可供测量的改动",
    "edit the code in {}, then: git hypo unit try {} (--path adds a file)": (
        "请在 {0} 中修改代码，然后运行：git hypo unit try {1}（--path 可添加文件）"
    ),
    "if nothing is left to do: git hypo unit drop {} -m WHY": "如果已无事可做：git hypo unit drop {0} -m WHY",
    "edit the code in {}, then: git hypo unit try {}": "请在 {0} 中修改代码，然后运行：git hypo unit try {1}",
    "no unit is open": "没有未完成的单元",
    "give it a check that fails without the change: git hypo unit set {} --check COMMAND -m WHY": (
        "请给它一个没有该改动就会失败的检查：git hypo unit set {0} --check COMMAND -m WHY"
    ),
    "make a larger difference, or measure more: git hypo unit set {} --repeat 25 -m WHY": (
        "请拉大差距，或增加测量次数：git hypo unit set {0} --repeat 25 -m WHY"
    ),
    "or: {}": "或者：{0:t}",
    "if these edits add its tests, record those on their own: git hypo unit set {} -m WHY": (
        "如果这些改动是在添加它的测试，请单独记录：git hypo unit set {0} -m WHY"
    ),
    "if it only has to stay green: git hypo unit set {} --guard -m WHY": (
        "如果它只需保持为绿：git hypo unit set {0} --guard -m WHY"
    ),
    "make another change, then: {}": "请另作改动，然后运行：{0}",
    "{} is {}: {}": "{0:w} {1:T}：{2:t}",
    "{}; the edits are archived and reverted": "{0:t}；改动已归档并回滚",
    "{}; the edits stay": "{0:t}；改动予以保留",
    "after {} was tried": "在尝试 {0:w} 之后",
    "put it back, or send it back: {}": "请恢复原样，或将其退回：{0}",
    "git hypo review fail --as REVIEWER -m WHY, or {}": "git hypo review fail --as REVIEWER -m WHY，或 {0}",
    "not approved: run {} was red on this try": "未通过复核：本次尝试中，运行 {0} 为红",
    "not approved: when {} was run again, {}": "未通过复核：重新运行 {0} 时，{1:t}",
    "edits that were never tried stay, and will count for the next unit: {}": (
        "从未尝试过的改动予以保留，并将计入下一个单元：{0:l}"
    ),
    "a unit was tried in a plan with no base": "在没有基点的计划中尝试了单元",
    "git config {} COMMAND; git hypo help round has examples": "git config {0} COMMAND；示例见 git hypo help round",
    "three hypotheses in different lanes (lanes in use: {})": "分属不同方向的三个假设（现有 {0} 个方向）",
    "sources on 80% of claims ({} of {} have one; not {})": "80% 的论断须有来源（{1} 条中 {0} 条有；{2:l} 没有）",
    "an answer to the rebuttal against {}, citing evidence": "引用证据，答复针对 {0} 的反驳",
    "a reason why {} ranks below {}: the evidence is level": "{0} 排在 {1} 之后的理由：两者证据持平",
    # Reviews
    "--base briefs a branch's reviewer, and no one else": "--base 只用于分支评审者的简报",
    "give a severity, a place and a class; or --recheck alone; or --withdraw or --done with -m": (
        "请给出严重程度、位置和类别；或单用 --recheck；或用 --withdraw、--done 并加上 -m"
    ),
    "--run cites a topic's search, so it does not go with --base": "--run 引用的是课题中的搜索，不能与 --base 同用",
    "give its test: -- COMMAND": "请给出它的测试：-- COMMAND",
    "{} goes with --base": "{0:w} 须与 --base 同用",
    "in a topic: git hypo set {} VALUE -m WHY": "在课题中：git hypo set {0} VALUE -m WHY",
    "what you checked": "你检查了什么",
    "--base goes with --review": "--base 须与 --review 同用",
    "--allow goes with --review --base REF": "--allow 须与 --review --base REF 同用",
    "in a topic: git hypo decide accept PATH": "在课题中：git hypo decide accept PATH",
    "to review the branch that is checked out, add --base REF": "要评审当前检出的分支，请加上 --base REF",
    "--base is empty, and a base is never guessed": "--base 为空，而基点从不靠猜测",
    "as in: --base origin/main": "例如：--base origin/main",
    "delete that file, and review again; it holds only this clone's reviews of branches": (
        "删除该文件后重新评审；它只保存本克隆的分支评审"
    ),
    "nothing has changed since the merge base with {}": "自与 {0} 的合并基点以来没有改动",
    "check out the branch to review, and give as --base the one that it will be merged into": (
        "检出要评审的分支，并用 --base 指定它将并入的分支"
    ),
    "it runs without {}: untracked, and newer than the finding": "运行时不含 {0:l}：它未被跟踪，且晚于该发现",
    "to review the branch as a whole, add --base REF": "要评审整个分支，请加上 --base REF",
    "{} is not a file under review": "{0} 不是评审范围内的文件",
    "name one in {}": "请指定 {0} 中的文件",
    "the topic has changed nothing, so any defect is older than it; {}": "本课题没有任何改动，任何缺陷都早于它；{0:t}",
    "see the ids: {}": "查看编号：{0}",
    "the topic has changed nothing yet": "本课题尚无任何改动",
    "the change under review is {} now, not {}": "待评审的改动现在是 {0:w}，而不是 {1}",
    "read it as it is now: {}": "请按现状重新阅读：{0}",
    "{} is not run again, since {} has changed; put that back, or: {}": (
        "{1:l} 已被改动，因此不再重跑 {0:w}；请将其还原，或：{2}"
    ),
}
