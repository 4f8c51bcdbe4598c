"""What the command line says of its arguments."""

COMMANDS = {
    "cannot read {}: {}": "无法读取 {0}：{1:t}",
    "name another file, or use -m TEXT": "请换一个文件，或使用 -m TEXT",
    "{} is not UTF-8 text": "{0} 不是 UTF-8 文本",
    "save it as UTF-8, or use -m TEXT": "请另存为 UTF-8，或使用 -m TEXT",
    "the text is over the limit of {} KiB": "文本超出 {0} KiB 的上限",
    "sum it up, and file the rest: git hypo proof FILE --purpose notes": (
        "请写成摘要，其余内容存为文件：git hypo proof FILE --purpose notes"
    ),
    "this step has to say {}": "这一步必须说明{0:t}",
    "run it again with -m TEXT, or -F FILE": "请加上 -m TEXT 或 -F FILE 重新运行",
    "--metric and one of --above and --below go together": "--metric 必须与 --above 或 --below 之一同时使用",
    "a lane's worker is a diagnostician, not the {}": "负责一个方向的是诊断者，而不是{0:t}",
    "this is the edit that was not recorded last time; empty the file to drop it": (
        "这是上次未能记录的编辑；清空文件即可丢弃"
    ),
    "the editor failed: {}": "编辑器运行失败：{0:t}",
    "none is set": "尚未设置",
    "set one (git config core.editor), or use git hypo set": (
        "请设置编辑器（git config core.editor），或改用 git hypo set"
    ),
    "--withdraw takes only a reason": "--withdraw 只接受理由",
    "to correct it: git hypo evidence --replace EVIDENCE …": "要更正它：git hypo evidence --replace EVIDENCE …",
    "no command is given": "没有给出命令",
    "exec prints only what its command prints": "exec 只输出其命令的输出",
    "leave out --json": "请去掉 --json",
    "check its name; for shell syntax, use: git hypo exec -- bash -c 'COMMAND'": (
        "请检查命令名；需要 shell 语法时请用：git hypo exec -- bash -c 'COMMAND'"
    ),
    "cannot start {}: {}": "无法启动 {0}：{1:t}",
    "outside a solo topic, --partial is the reviewer's to say": "在非单人课题中，--partial 由复核者决定",
    "git hypo fix -m WHAT, then: git hypo review approve --partial": (
        "先运行 git hypo fix -m WHAT，再运行：git hypo review approve --partial"
    ),
    "--grep needs a text to look for": "--grep 需要一段要查找的文本",
    "to list every topic: git hypo list": "要列出所有课题：git hypo list",
    "give a command, or --observed with --proof, or --withdraw": (
        "请给出命令，或用 --observed 加 --proof，或用 --withdraw"
    ),
    "no command is given, and no probe is stored": "没有给出命令，也没有已保存的探针",
    "--print takes a file, and no --json": "--print 需要一个文件，且不能与 --json 同用",
    "--partial goes with approve": "--partial 只能与 approve 同用",
    "--partial judges a fix, not a unit": "--partial 用于评判修复，不用于单元",
    "{} is not a hypothesis id, and as a claim it needs a probe": "{0} 不是假设编号；若作为假设内容，则需要探针",
    "or see the ids: git hypo board": "或查看编号：git hypo board",
    "--allow is given an empty path": "--allow 的路径为空",
    "name a file, a folder or a glob": "请指定文件、目录或通配模式",
    "--head is empty": "--head 为空",
    "--base REF is required: a base is never guessed": "必须给出 --base REF：工具从不猜测基点",
    "git hypo scan --base origin/main scans a branch, and --base HEAD the uncommitted work": (
        "git hypo scan --base origin/main 扫描分支，--base HEAD 扫描未提交的改动"
    ),
    "let each error through, or catch only the one that you can handle": (
        "请让每个错误向上抛出，或只捕获你能处理的那一种"
    ),
    "--{} belongs to the topic, not to a hypothesis": "--{0} 属于课题，不属于某个假设",
    "undo the change to the surfaces; or, if the user approves of it, add {}": (
        "请撤销对验收面的变更；如果用户同意该变更，请加上 {0}"
    ),
    "{} of up to {} runs; at most {} more": "已运行 {0:w} 次，最多 {1:w} 次；至多还需 {2}",
    "leave out the id": "请去掉编号",
    "name the hypothesis to revise": "请指明要修订的假设",
    "as in: git hypo set H1 --cost low -m WHY": "例如：git hypo set H1 --cost low -m WHY",
    "no option says what to revise": "没有任何选项说明要修订什么",
    "git hypo set -h lists the options": "git hypo set -h 可列出各选项",
    "there is no round {}": "没有第 {0} 轮",
    "see the rounds: git hypo log": "查看各轮：git hypo log",
    "the reproduction is given twice": "复现命令给了两次",
    "give it after --, or with --repro": "请写在 -- 之后，或用 --repro 给出",
    "after -- comes an argument list, and {} is no program": "-- 之后应是参数列表，而 {0} 不是程序",
    "for one string of shell, use: --repro COMMAND": "要传入一整条 shell 命令，请用：--repro COMMAND",
    "{} is not one of {}": "{0} 不在可选值之列：{1:l}",
    "git hypo help trace lists the actions": "git hypo help trace 可列出各操作",
    "{} takes {}; its text goes after -m": "{0:w} 的操作数应为：{1:t}；文本请写在 -m 之后",
    "{} takes {}": "{0:w} 的操作数应为：{1:t}",
    "no operand": "无",
    "{} does not go with {}": "{0} 不能与 {1} 同用",
    "--{} does not go with {}": "--{0} 不能与 {1} 同用",
    "a unit needs a title and a check": "单元需要标题和检查",
    "name the unit to {}": "请指明要对哪个单元执行 {0}",
    "as in: git hypo unit {} U1 -m WHY": "例如：git hypo unit {0} U1 -m WHY",
    "problems found: {}": "发现 {0} 个问题",
    "--rounds goes with --agents": "--rounds 只能与 --agents 同用",
    "with --agents, the probe is the diagnostician's": "使用 --agents 时，探针由诊断者决定",
    "store one: git hypo set H --probe COMMAND -m WHY": "保存一个探针：git hypo set H --probe COMMAND -m WHY",
    "pass another --{}": "请换一个 --{0} 的值",
    "pass another --budget": "请换一个 --budget 的值",
    "this searches the checkout that you are in; for the topic: -t {}": (
        "本次搜索的是你当前所在的检出；要针对课题：-t {0}"
    ),
    "fix that, and run the command again; git hypo commit finishes a step that was already recorded": (
        "请排除该问题后重新运行命令；已记录的步骤可用 git hypo commit 收尾"
    ),
    "{} cannot be passed on as {}": "{0} 无法以 {1} 编码传递",
    "use UTF-8 text and a UTF-8 locale: export LC_ALL=C.UTF-8": (
        "请使用 UTF-8 文本和 UTF-8 区域设置：export LC_ALL=C.UTF-8"
    ),
    "git hypo status shows what was recorded": "git hypo status 可查看已记录的内容",
    "to resume: git hypo round --agents": "要继续：git hypo round --agents",
    "--{} must be above 0": "--{0} 必须大于 0",
    "--budget must be above 0": "--budget 必须大于 0",
    "--output {} {}": "--output {0} {1:T}",
    "what was observed": "观察到了什么",
    "how the probe tells the leaders apart": "探针如何区分领先的几个假设",
    "how it ended": "课题是如何结束的",
    "how the two differ": "两者有何不同",
    "the answer": "答复的内容",
    "the challenge": "质疑的内容",
    "the finding, or why the lens does not apply": "有何发现，或该镜头为何不适用",
    "what goes wrong": "出了什么问题",
    "what the fix does": "修复做了什么",
    "what the fix would take": "修复需要哪些投入",
    "what the role is to do": "该角色要做什么",
    "what the round taught": "本轮有何收获",
    "what was learnt": "有何收获",
    "where you looked": "查找过哪些地方",
    "which fact is missing": "缺少哪项事实",
    "why the finding does not hold": "该评审发现为何不成立",
    "why the probe does not count": "该探针为何不应计入",
    "why the probes suffice, or what cannot be measured": "现有探针为何足够，或什么无法测量",
    "why the two are one": "两者为何是同一回事",
    "why the unit is dropped": "为何放弃该单元",
    "accept takes a path, fix at most one hypothesis, and the other decisions nothing": (
        "accept 需要路径，fix 至多接受一个假设，其他决定不带参数"
    ),
    "git hypo decide accept PATH, or git hypo decide fix H": "git hypo decide accept PATH 或 git hypo decide fix H",
}
