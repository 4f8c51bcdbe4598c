"""The rules of the protocol, and the errors, hints and notes of its steps."""

LOOP = {
    "the reproduction never failed in {} runs; the topic is open": "复现命令运行 {0} 次都没有失败；课题已开启",
    "give one that fails while the problem is there: git hypo set --repro COMMAND -m WHY": (
        "请给出问题存在时会失败的命令：git hypo set --repro COMMAND -m WHY"
    ),
    "or look for a rarer failure: git hypo set --repeat 1000 -m WHY": (
        "或查找更罕见的故障：git hypo set --repeat 1000 -m WHY"
    ),
    "the claim is empty": "假设内容为空",
    "no hypothesis is pending": "没有待验证的假设",
    "this ran in the worktree, with the uncommitted edits to {}": "这次运行在工作树中进行，带有对 {0:l} 的未提交改动",
    "the fixes were partial, and the present reproduction has never failed, so its green shows nothing": (
        "此前都是部分修复，而当前的复现命令从未失败过，它为绿不能说明问题"
    ),
    "put back one that did: git hypo set --repro COMMAND -m WHY": (
        "请换回曾经失败过的命令：git hypo set --repro COMMAND -m WHY"
    ),
    "or: git hypo close --mitigated -m WHY": "或者：git hypo close --mitigated -m WHY",
    "commit it, or undo it; then close again": "请提交或撤销它，然后重新结束课题",
    "the suite has regressed on the branch: {}": "测试套件在分支上出现回归：{0:l}",
    "the suite has regressed on the branch": "测试套件在分支上出现回归",
    "mend or revert the commit that broke it, then close again; the output: git hypo show {}": (
        "请修复或还原引起回归的提交，然后重新结束课题；查看输出：git hypo show {0}"
    ),
    "its regression test green": "回归测试为绿",
    "a green reproduction": "复现命令为绿",
    "solved needs {} now, and it is red": "以“已解决”结束要求此刻{0:t}，但它是红的",
    "look for another cause: {}": "请查找其他原因：{0}",
    "{} has edits that are neither approved nor committed, since their approval went stale": (
        "{0:l} 的复核已失效，其改动既未获批准，也未提交"
    ),
    "undo them, or commit them yourself; then close again": "请撤销或自行提交这些改动，然后重新结束课题",
    "{} in {}": "{1:w} 中的 {0:w}",
    "the settings in {}": "{0} 中的设置",
    '"jest" in package.json': 'package.json 中的 "jest"',
    "the object in package.json": "package.json 中的对象",
    "jest also reads the copies in {}/; to stop that, put this line at the start of {}: {}": (
        "jest 也会读取 {0}/ 中的副本；要避免这一点，请把这一行加到 {1:t} 的开头：{2}"
    ),
    "at the start of the list test.exclude in {}": "{0} 中 test.exclude 列表的开头",
    "at the start of `test` in {}": "{0} 中 `test` 的开头",
    "at the start of the settings in {}": "{0} 中设置的开头",
    "in a new file, vitest.config.mjs": "新文件 vitest.config.mjs 中",
    "vitest also runs the tests in {}/; to stop that, put this line {}: {}": (
        "vitest 也会运行 {0}/ 中的测试；要避免这一点，请把这一行加到 {1:t}：{2}"
    ),
    (
        "node --test before Node {} also runs the tests in {}/; to stop that, run them through this line of "
        '"scripts" in package.json: {}'
    ): (
        'Node {0} 之前的 node --test 也会运行 {1}/ 中的测试；要避免这一点，请改用 package.json 的 "scripts" '
        "中的这一行来运行：{2}"
    ),
    "what looks like a secret is recorded as [redacted:{}]; a rerun needs the variable {}": (
        "疑似机密的内容已记录为 [redacted:{0}]；重新运行时需要变量 {1}"
    ),
    "{} is not a regular expression: {}": "{0} 不是正则表达式：{1}",
    "put a backslash before any of ( ) [ ] { } . * + ? that stands for itself": (
        "( ) [ ] { } . * + ? 表示字符本身时，请在前面加反斜杠"
    ),
    "{} must be above 0, and at most {}": "{0} 必须大于 0，且不超过 {1}",
    "pass another {}": "请换一个 {0:w} 的值",
    "the command is empty": "命令为空",
    "give one, as in: git hypo probe -- pytest -k name": "请给出命令，例如：git hypo probe -- pytest -k name",
    "{} is not the name of a variable": "{0} 不是变量名",
    "pass --env NAME=VALUE": "请传入 --env NAME=VALUE",
    "{} takes a path from the repository's root, not {}": "{0} 需要相对于仓库根目录的路径，而不是 {1}",
    "as in: {} data": "例如：{0} data",
    "{} is not source in this checkout": "{0} 不是当前检出中的源码",
    "name a path in {}": "请指定 {0} 中的路径",
    "{} is not source in the topic's worktree": "{0} 不是课题工作树中的源码",
    "see where that is: git hypo path": "查看工作树的位置：git hypo path",
    "it is green with the edits to {}; now without them": "带上对 {0:l} 的改动时为绿；现在去掉它们再运行",
    "the edits to {} turn it green, so they will be the attempt: git hypo fix": (
        "对 {0:l} 的改动使它变绿，这些改动将作为修复尝试：git hypo fix"
    ),
    "a clean checkout cannot tell; if {} holds a fix, undo it and probe again": (
        "干净检出无法判断；如果 {0:l} 中已含修复，请撤销后重新运行探针"
    ),
    "an observation needs its proof": "人工观察需要附上证据文件",
    "run {} is not among this round's probes": "运行 {0} 不是本轮的探针",
    "see them: git hypo show R{}": "查看本轮的探针：git hypo show R{0}",
    "{} changed after run {}, so that run is not about it": "{0} 在运行 {1} 之后有改动，那次运行已不能说明它的情况",
    "run the probe again, or: git hypo probe --withdraw {} -m WHY": (
        "请重新运行探针，或者：git hypo probe --withdraw {0} -m WHY"
    ),
    "the edited board": "编辑后的假设板",
    "correct it: git hypo edit": "请改正：git hypo edit",
    "each hypothesis is a [[hypothesis]] table": "每个假设都应是一个 [[hypothesis]] 表",
    "a new hypothesis": "新假设",
    "it has one [framing] table, and [[hypothesis]] tables": "它应包含一个 [framing] 表和若干 [[hypothesis]] 表",
    "{} stands twice; a new hypothesis has no id": "{0} 出现了两次；新假设不应带 id",
    '{} cannot be deleted; set status = "moot"': '不能删除 {0:l}；请设置 status = "moot"',
    "a revision needs its reason, at the top of the file or with -m": "修订必须说明理由，写在文件开头或用 -m 给出",
    "open a pull request": "发起拉取请求",
    "clean up": "清理",
    "before merging {}": "合并 {0:w} 之前",
    "left in {}": "留在 {0:w} 中",
    "the commands that judge a fix are frozen while it is under review": "修复正在复核，评判它的命令已被冻结",
    "send the fix back first: git hypo review rework -m WHY": "请先退回修复：git hypo review rework -m WHY",
    "the topic keeps its commands; to go on with a new diagnosis, start another topic": (
        "本课题的命令保持不变；要按新的诊断继续，请另开课题"
    ),
    "after a diagnosis, a reproduction that has failed stays": "诊断之后，曾经失败过的复现命令必须保留",
    "{} of {} runs": "{1:w} 次运行中 {0:w} 次",
    "the failure comes and goes ({}), so fewer runs would prove nothing": (
        "故障时有时无（{0:t}），减少运行次数就无法说明问题"
    ),
    "nothing is changed: on the old code, {}": "未作任何更改：在旧代码上，{0:t}",
    "nothing is changed: with this, the old code did not fail in {} runs": (
        "未作任何更改：这样设置后，旧代码运行 {0} 次都没有失败"
    ),
    "after a diagnosis, new commands have to show the failure again: git hypo set --repro COMMAND -m WHY": (
        "诊断之后，新的命令必须能再次重现故障：git hypo set --repro COMMAND -m WHY"
    ),
    "{} is not linked": "{0} 未被链接",
    "name one of the links, which are: {}": "请从已有的链接中指定一个：{0:l}",
    "is the output of a build: a run would overwrite it, or judge the code that it was built from": (
        "是构建产物：运行时要么会覆盖它，要么评判的是构建它时的代码"
    ),
    "holds the main checkout's path: a copy would go on using the code there, and writing there": (
        "含有主检出的路径：副本仍会使用那里的代码，并向那里写入"
    ),
    "or start from a copy: --copy {}": "或从副本开始：--copy {0}",
    "or share it: --link {}": "或共享它：--link {0}",
    "leave that out, and have each checkout make its own: {}": "请去掉该选项，让每个检出自行生成：{0}",
    "the set-up runs only in scratch checkouts; this one is yours, and stays as you keep it": (
        "准备命令只在临时检出中运行；当前检出是你自己的，不会被改动"
    ),
    "the local clone cannot fill {}; in the worktree: git submodule update --init": (
        "本地克隆无法填充 {0:l}；请在工作树中运行：git submodule update --init"
    ),
    "there is no {} in the main checkout to link": "主检出中没有可链接的 {0}",
    "there is no {} in the main checkout to copy": "主检出中没有可复制的 {0}",
    "{} is not shared: with --setup, each checkout installs its own": (
        "{0:l} 不会共享：使用 --setup 时，每个检出各自安装"
    ),
    (
        "the worktree lacks what git does not track in the main checkout: {}; if the commands need that, git "
        "hypo set takes --setup COMMAND, --copy PATH and --link PATH"
    ): (
        "工作树缺少主检出中未被 git 跟踪的内容：{0:l}；如果命令需要它们，git hypo set 可接受 --setup "
        "COMMAND、--copy PATH 和 --link PATH"
    ),
    (
        "a command typed by hand in the worktree would use the main checkout's code, through {}; run it as: git "
        "hypo exec -- COMMAND"
    ): "在工作树中手动输入的命令会经由 {0:t} 用到主检出的代码；请这样运行：git hypo exec -- COMMAND",
    "{} fits {}": "{0:w} 匹配到多个文件：{1:l}",
    "{} is no proof, patch, output or probe of this topic": "{0} 不是本课题的证据文件、补丁、输出或探针",
    "name one by its path; git hypo restore lists the local ones": (
        "请用路径指定；git hypo restore 可列出仅存于本地的文件"
    ),
    "{} is local to the clone that recorded it, and this is another": (
        "{0} 只存在于记录它的那个克隆中，而这是另一个克隆"
    ),
    "in that clone, run: git hypo restore {} --print": "请在那个克隆中运行：git hypo restore {0} --print",
    "{} would be overwritten": "{0:l} 会被覆盖",
    "move that away, or print the file: git hypo restore {} --print": (
        "请把它移走，或输出该文件：git hypo restore {0} --print"
    ),
    "the patch does not fit the files as they are now": "补丁无法应用于文件的当前内容",
    "undo your edits to them, or merge it: git hypo restore {} --print | git apply --3way": (
        "请撤销你对这些文件的改动，或合并该补丁：git hypo restore {0} --print | git apply --3way"
    ),
    "a path in it is not one of the project's": "其中有不属于本项目的路径",
    "to look at it: git hypo restore {} --print >copies.tar.gz": (
        "要查看它：git hypo restore {0} --print >copies.tar.gz"
    ),
    "{} cannot be unpacked: {}": "无法解包 {0}：{1:t}",
    "their revision of {} stays in the ledger, unapplied: {}": "对方对 {0} 的修订保留在账本中，但未应用：{1:t}",
    "git hypo set {} --reopen -m WHY, then git hypo round {}": (
        "先运行 git hypo set {0} --reopen -m WHY，再运行 git hypo round {1}"
    ),
    "their open round ends here, with {} {}; to take it up: {}": (
        "对方未结束的一轮到此为止，{0:w} 的状态为“{1:t}”；要接着做：{2:t}"
    ),
    "the other side revised the framing, and ours stands; to follow: git hypo set": (
        "对方修订了问题定义，现以我方为准；要采用对方的：git hypo set"
    ),
    "the probe {} has changed since it confirmed the defect": "探针 {0} 在确诊缺陷之后被改动过",
    "put it back as it was, or start the diagnosis again: git hypo retract -m WHY": (
        "请恢复原样，或重新诊断：git hypo retract -m WHY"
    ),
    "name it too: git hypo fix -m WHAT --path {}": "请把它也列上：git hypo fix -m WHAT --path {0}",
    "archive the edits and end the round, with a note of what the cure was: git hypo retract -m WHY": (
        "归档改动并结束本轮，同时注明问题是如何解决的：git hypo retract -m WHY"
    ),
    "the fix goes back to its author with: {}": "把修复退回给作者：{0}",
    "the defect was observed, so no command can show it fixed": "该缺陷来自人工观察，没有命令能证明它已修复",
    "look again, on the code as it is now: git hypo probe --observed green --proof FILE": (
        "请在当前代码上再观察一次：git hypo probe --observed green --proof FILE"
    ),
    "a costly fix waits for the user ({})": "高成本修复正在等待用户决定（{0:t}）",
    "nothing has changed at {} since the diagnosis was approved": "诊断通过复核以来，{0} 没有任何改动",
    "name a changed path, or leave --path out": "请指定有改动的路径，或去掉 --path",
    "nothing has changed since the diagnosis was approved; left by runs, or ignored before: {}": (
        "诊断通过复核以来没有任何改动；以下是运行的产物或此前被忽略的文件：{0:l}"
    ),
    "nothing has changed since the diagnosis was approved": "诊断通过复核以来没有任何改动",
    "edit the code in {}, then: git hypo fix -m WHAT (--path adds a file)": (
        "请在 {0} 中修改代码，然后运行：git hypo fix -m WHAT（--path 可添加文件）"
    ),
    "edit the code in {}, then: git hypo fix -m WHAT": "请在 {0} 中修改代码，然后运行：git hypo fix -m WHAT",
    "the fix": "修复",
    "the attempt is recorded, but {}": "本次尝试已记录，但{0:t}",
    "resuming {} after round {}": "从第 {1} 轮之后继续 {0}",
    "a topic keeps the language and the --solo with which it was started": "课题沿用开始时的语言和 --solo 设置",
    "if an outage caused it, the user can say so: git hypo probe --withdraw {} -m WHY": (
        "如果是服务中断所致，可由用户声明：git hypo probe --withdraw {0} -m WHY"
    ),
    "not approved: {}": "未通过复核：{0:t}",
    "{} changed after the verdict was submitted": "{0:l} 在结论提交之后有改动",
    "put it back, or send the verdict back: git hypo review rework -m WHY": (
        "请恢复原样，或退回结论：git hypo review rework -m WHY"
    ),
    "a probe was red when it was run again": "有探针在重跑时为红",
    "run {} was {}, and its probe is {} now": "运行 {0} 当时为{1:t}，而它的探针现在为{2:t}",
    (
        "the probe's {} is not committed with this diagnosis, so no other clone can run it; code in the folder "
        "of git hypo path --probes is"
    ): (
        "探针用到的 {0:l} 不会随本次诊断提交，其他克隆将无法运行它；放在 git hypo path --probes "
        "所示目录中的代码才会提交"
    ),
    "put it back, or send the fix back to be submitted again: git hypo review rework -m WHY": (
        "请恢复原样，或退回修复以便重新提交：git hypo review rework -m WHY"
    ),
    "after the fix was submitted": "在修复提交之后",
    "a probe that comes and goes needs repeats: git hypo round --repeat 50 -- COMMAND": (
        "结果时有时无的探针需要重复运行：git hypo round --repeat 50 -- COMMAND"
    ),
    "only a solo topic reviews its own fixes": "只有单人课题才能自行复核修复",
    "if this is one cause of several: git hypo fix --partial -m WHAT": (
        "如果这只是多个原因之一：git hypo fix --partial -m WHAT"
    ),
    "{}, and a topic lives in one": "{0:t}，而课题必须位于仓库中",
    "make one: git init, then commit the code": "请新建仓库：先运行 git init，再提交代码",
    "{} cannot name a branch and a folder": "{0} 不能用作分支名和目录名",
    "use up to 100 letters, digits, dots and hyphens, as in: git hypo start slow-login …": (
        "请使用字母、数字、点和连字符，最多 100 个字符，例如：git hypo start slow-login …"
    ),
    "not done yet: {}": "尚未完成：{0}",
    "there is no topic {} to resume, and a new one needs a failing command or its symptom": (
        "没有可继续的课题 {0}，而新课题需要一条会失败的命令或症状描述"
    ),
    "or: git hypo start TOPIC --symptom TEXT": "或者：git hypo start TOPIC --symptom TEXT",
    "… {} more": "…另有 {0:w} 项",
    "commands run at the worktree's root; for this folder, begin one with: cd {} &&": (
        "命令在工作树的根目录运行；要在当前目录运行，请在命令开头加上：cd {0} &&"
    ),
    "a conflict": "冲突",
    "{} is unfinished here, so these files are no version of the code": (
        "此处的{0:t}尚未处理完，这些文件不是代码的任何一个版本"
    ),
    "finish or abort it (git status says how), then run git hypo start again": (
        "请先完成或中止它（方法见 git status），再重新运行 git hypo start"
    ),
    "restore it from git": "请从 git 恢复它",
    "event {} breaks the rule {}: {}": "事件 {0} 违反了规则 {1}：{2:t}",
    "{}/{}, which is local to the clone that recorded it": "{0}/{1}（只存在于记录它的那个克隆中）",
    "{}/{} is a Git LFS pointer; fetch it with git lfs pull": "{0}/{1} 是 Git LFS 指针；请用 git lfs pull 获取",
    "it is recorded, but missing": "它已被记录，却不存在",
    "its checksum is not the recorded one": "它的校验和与记录不符",
    "it is a symlink, where a folder belongs": "它应是目录，实际却是符号链接",
    "no round has this verdict": "这份结论不属于任何一轮",
    "remove it": "请将其删除",
    "a proof lies under R01-H02/<purpose>/": "证据文件应位于 R01-H02/<purpose>/ 之下",
    "move it away, then: git hypo proof FILE --purpose P": "请把它移走，然后运行：git hypo proof FILE --purpose P",
    "damaged: it cannot be read through ({})": "已损坏：无法完整读取（{0:t}）",
    "damaged: {}": "已损坏：{0:t}",
    "the ledger is missing": "账本不存在",
    "it is the ledger of another topic": "这是另一个课题的账本",
    "the views of {}, whose ledger has diverged": "{0} 的各页面（其账本已分叉）",
    "the rest of {}": "{0:w} 的其余部分",
    "two branches continued it": "两个分支各自推进了它",
    "bring it back: git checkout {} -- {}": "找回它：git checkout {0} -- {1}",
    "this topic is at the merge base, and is gone now": "该课题在合并基点上存在，现在却不见了",
    "{} of the events at the merge base are gone, such as {}": "合并基点上的事件有 {0} 个不见了，例如 {1}",
    "whether events or topics were removed from the end; --base REF checks that": (
        "末尾是否有事件或课题被删除；可用 --base REF 检查"
    ),
    "the branch {} exists, and holds other work than this topic": "分支 {0} 已存在，且含有本课题之外的工作",
    "rename it (git branch -m {} NEW), or pass --in-place": "请将其重命名（git branch -m {0} NEW），或传入 --in-place",
    "{} exists, and is not this topic's worktree": "{0} 已存在，且不是本课题的工作树",
    "move it away, or pick another name, and run git hypo start again": (
        "请把它移走或换一个名称，再重新运行 git hypo start"
    ),
    "fix what git reports; or, where a filter or a hook works only in this checkout, pass --in-place": (
        "请解决 git 报告的问题；如果某个过滤器或钩子只能在当前检出中工作，请传入 --in-place"
    ),
    "a confirming probe is not green": "用于确诊的探针没有变绿",
    "the defect was still observed": "仍然观察到该缺陷",
    "the regression test does not fail on the code before the fix": "回归测试在修复前的代码上没有失败",
    "the regression test is not green": "回归测试没有变绿",
    "the reproduction is not green": "复现命令没有变绿",
    "run {} was red on this attempt": "本次尝试中，运行 {0} 为红",
    "{} is not a hypothesis id, such as H1": "{0} 不是假设编号（应形如 H1）",
    "see the ids: git hypo board": "查看编号：git hypo board",
    "a round opens only when the last one is reranked": "上一轮重新排序之后才能开始新的一轮",
    "a probe can be withdrawn only during diagnosis": "只有在诊断期间才能撤回探针",
    "a verdict ends a diagnosis": "结论只能在诊断期间给出",
    "a review needs a verdict or a fix": "有了结论或修复才能复核",
    "a cost is raised during repair": "成本只能在修复期间提出",
    "a fix is submitted in repair, after an approved diagnosis": "诊断通过复核、进入修复阶段后才能提交修复",
    "only an open round can be retracted": "只能撤回尚未结束的一轮",
    "the board is reranked once, after each round": "假设板只在每轮之后重新排序一次",
    "a topic closes between rounds, or with --abandon": "课题只能在两轮之间结束，否则须用 --abandon",
    "go passes the checkpoint": "go 只用于等待用户确认之时",
    "fix answers the cost gate": "fix 只用于答复成本决策",
    "defer answers the cost gate": "defer 只用于答复成本决策",
    "continue leaves escalation": "continue 只用于上报用户之后",
    "the round waits for the user's go": "本轮正在等待用户确认",
    "a costly fix waits for the user": "高成本修复正在等待用户决定",
    "rounds have stopped until the user decides": "迭代已暂停，等待用户决定",
    "reopen it: git hypo start {}": "重新开启它：git hypo start {0}",
    "R{} on {}": "R{0:w}（{1:w}）",
    "{}: {} is in {}": "{0:t}：{1:t} 正处于“{2:t}”阶段",
    "someone else moved the topic on while this step ran": "这一步运行期间，其他人推进了课题",
    "the reviewer is not the author, and {} wrote this": "复核者不能是作者本人，而这是 {0} 写的",
    "have someone else run: git hypo review approve --as NAME -m LEARNING": (
        "请让其他人运行：git hypo review approve --as NAME -m LEARNING"
    ),
    "a hypothesis needs a criterion or a probe that could refute it": "假设需要一条能证伪它的确诊判据或探针",
    "a new hypothesis takes the next id, and is untested": "新假设须使用下一个编号，且尚未验证",
    "{} (or --probe COMMAND, or --unmeasurable)": "{0}（或 --probe COMMAND，或 --unmeasurable）",
    "{} is under test, so its claim, criterion and status are frozen": "{0} 正在验证中，其内容、确诊判据和状态已被冻结",
    "finish the round, or withdraw it: git hypo retract -m WHY": "请完成本轮，或将其撤回：git hypo retract -m WHY",
    "only a round makes a hypothesis {}": "假设只能经过一轮验证才会变为“{0:t}”",
    "{} is {} as it is worded now": "{0} 的状态“{1:t}”针对的是它现在的表述",
    "test the new wording: git hypo set {} --reopen …, or {}": "验证新的表述：git hypo set {0} --reopen …，或 {1}",
    "only a pending hypothesis is tested, and {} is {}": "只能验证待验证的假设，而 {0} 的状态是“{1:t}”",
    "true needs a red run in this round, and there is none": "结论为 true 要求本轮有一次红色运行，但目前没有",
    "run a probe that fails while the defect is there: git hypo probe -- COMMAND": (
        "请运行一个缺陷存在时会失败的探针：git hypo probe -- COMMAND"
    ),
    "false needs no red run, and run {} is red": "结论为 false 要求没有红色运行，而运行 {0} 为红",
    "git hypo verdict true -m WHY, or git hypo probe --withdraw {} -m WHY": (
        "git hypo verdict true -m WHY，或 git hypo probe --withdraw {0} -m WHY"
    ),
    "false needs a green run in this round, and there is none": "结论为 false 要求本轮有一次绿色运行，但目前没有",
    "run a probe that would fail if the defect were there: git hypo probe -- COMMAND": (
        "请运行一个若有缺陷就会失败的探针：git hypo probe -- COMMAND"
    ),
    "fail and --partial judge a fix, and this is a diagnosis": "fail 和 --partial 用于评判修复，而这是诊断",
    "the third failed attempt, and no other, is rolled back": "只有第三次失败的尝试才会回滚，且必须回滚",
    "the suite did not clear this attempt": "本次尝试未通过测试套件",
    "the probes did not give the same outcome again": "探针重跑的结果与之前不一致",
    "approval needs evidence that holds: {}": "通过复核需要站得住的证据：{0:t}",
    "an attempt changes something, and none of its runs is broken": "一次尝试必须有改动，且其运行都不能无效",
    "this round is already fixed or retracted": "本轮已修复或已撤回",
    "an impasse stops the rounds": "陷入僵局时，迭代必须暂停",
    "solved needs an approved fix, and there is none": "以“已解决”结束需要一项通过复核的修复，但目前没有",
    "{}; or git hypo close --mitigated|--abandon -m WHY": "{0:t}；或 git hypo close --mitigated|--abandon -m WHY",
    "solved needs a green reproduction now": "以“已解决”结束要求复现命令此刻为绿",
    "is not one of {}": "不在可选值之列：{0:l}",
    "{} is not of type {}": "{0} 的类型不是 {1}",
    "{} has a form that is not allowed": "{0} 的形式不合规定",
    "{} is not a list": "{0} 不是列表",
    "{} is not an object": "{0} 不是对象",
    "{} is not a known field": "{0} 不是已知的字段",
    "there is no H{} on the board": "假设板上没有 H{0}",
    "# Revise the board, and give a reason. A [[hypothesis]] with no id is added.": (
        "# 修订假设板，并说明理由。不带 id 的 [[hypothesis]] 会被新增。"
    ),
    '# None can be deleted: set its status to "moot". Set it to "pending" to reopen it.': (
        '# 假设不能删除：请把 status 设为 "moot"；设为 "pending" 可重新开启。'
    ),
    '# likelihood, cost and gain are "high", "medium" or "low".': (
        '# likelihood、cost 和 gain 可取 "high"、"medium" 或 "low"。'
    ),
    "only a deferred fix is taken up, and {} is {}": "只有暂缓的修复才能重启，而 {0:w} 的状态是{1:t}",
    "several fixes are deferred: {}": "有多个暂缓的修复：{0:l}",
    "the diagnosis no longer holds, so {} is pending again: {}": "诊断已不再成立，{0:w} 重新变为待验证：{1:t}",
    "to bring back the edits that were rolled back: {}": "如需找回已回滚的改动：{0}",
    "a topic is explained after a review": "复核结束后才能以“已查明”结束课题",
    "fix answers the cost gate, or takes up a deferred fix between rounds": (
        "fix 用于答复成本决策，或在两轮之间重启暂缓的修复"
    ),
    "if the cause is all that was asked for: {}": "若只需查明原因：{0}",
    "explained is for a topic that changed no source, and this one has a change to prove": (
        "只有未改动源码的课题才能以“已查明”结束，而本课题有改动需要证明"
    ),
    "explained needs a confirmed round, or a current trace report whose leader has support": (
        "要以“已查明”结束，须有一轮确诊，或有最新的溯因报告且其首位假设有正据"
    ),
    "the branch has commits that change {}, and nothing has proved them": (
        "分支上有提交改动了 {0:l}，而这些改动未经任何证明"
    ),
}
