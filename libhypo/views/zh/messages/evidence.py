"""The errors, hints and notes of runs, and of the changes that they judge."""

EVIDENCE = {
    "the changed files are over {} MiB in all; the largest is {}": "改动的文件合计超过 {0} MiB；最大的是 {1}",
    "remove what is no part of the change or have git ignore it, or name the other paths with --path": (
        "请删除不属于本次改动的文件或让 git 忽略它们，或用 --path 指定其余路径"
    ),
    "{} has changed, and no patch can hold it: it is a submodule, a nested repository, unreadable, or over {} MiB": (
        "{0} 有改动，但无法写入补丁：它是子模块或嵌套仓库、无法读取，或超过 {1} MiB"
    ),
    "undo that change or have git ignore it, or name the other paths with --path": (
        "请撤销该改动或让 git 忽略它，或用 --path 指定其余路径"
    ),
    "{} changed {}": "{0:l} 发生了变化（{1:T}）",
    "remove it if it is a run's output, then: {}": "如果它是运行的产物，请删除，然后运行：{0}",
    "while {} was being tried": "在尝试“{0:t}”期间",
    "run this command again": "重新运行本命令",
    "approve: {}": "通过复核：{0}",
    "else send it back, with no strike, and undo that edit: {}": "否则请将其退回（不计失败次数），并撤销该改动：{0}",
    "the budget of runs was spent before every hunk was tried": "尚未试完所有改动块，运行预算就已用完",
    "finding out whether it needs the uncommitted {}": "正在确认它是否依赖未提交的 {0:l}",
    "run {} was red on this very code, and later green runs do not outweigh it: {}": (
        "运行 {0} 在同一份代码上为红，之后的绿色运行不能抵消它：{1}"
    ),
    "find out why, and change the code: git hypo show {}": "请查明原因并修改代码：git hypo show {0}",
    "if the cause lay outside, as in an outage, the user can say so: git hypo probe --withdraw {} -m WHY": (
        "如果原因在外部（如服务中断），可由用户声明：git hypo probe --withdraw {0} -m WHY"
    ),
    "it works only with edits that are no part of it: {}": "它只有依靠不属于本次改动的编辑才能通过：{0:l}",
    "it works only with {}, which git ignores, so it fails in a clean checkout": (
        "它只有依靠被 git 忽略的 {0:l} 才能通过，因此在干净检出中会失败"
    ),
    "make the edit in the source, and have each checkout build it: git hypo set --setup COMMAND -m WHY": (
        "请在源码中修改，并让每个检出自行构建：git hypo set --setup COMMAND -m WHY"
    ),
    "or, if that file is source, {}": "或者，如果该文件就是源码，{0:t}",
    "the checks fail on the new code with {} as it was, so the change weakens what judges it": (
        "{0:l} 保持原样时，检查在新代码上失败，可见该改动削弱了评判它的标准"
    ),
    "undo that edit; or, if the judge itself was at fault, put that on record: {}": (
        "请撤销该编辑；如果确是评判标准本身有误，请记录在案：{0}"
    ),
    "the old code hardly differs from the new when the two are run in turn, so the difference may be chance": (
        "新旧代码交替运行时几乎没有差别，差异可能只是偶然"
    ),
    "run it again where the failure is more frequent, or make a larger difference; or {}": (
        "请在故障更频繁的环境中重新运行，或拉大差距；或者{0:t}"
    ),
    (
        "the checks are green without this change too: the cure came with a merge or another topic, or lies "
        "outside the tree, as in an installed package or an outage that has ended"
    ): (
        "没有这项改动，检查同样为绿：问题是随某次合并或另一个课题解决的，或者原因在代码树之外，"
        "如已安装的软件包或已恢复的服务中断"
    ),
    "if the cure is in a dependency, pin it in the source; else {}": (
        "如果解法在某个依赖中，请在源码里锁定其版本；否则{0:t}"
    ),
    "{} is under way, so nothing is rolled back": "{0:t} 正在进行，因此没有回滚任何内容",
    "finish or abort it, and try again": "请先完成或中止它，然后重试",
    "another topic is editing this worktree too, so these stay: {}": (
        "另一个课题也在编辑此工作树，因此保留以下文件：{0:l}"
    ),
    "what was committed by hand stays: {}, in {}": "手动提交的内容予以保留：{0:l}，位于 {1:l}",
    "to undo that too: {}": "要一并撤销：{0}",
    "{} cannot be restored, since {} is in its way": "无法恢复 {0}，其位置被 {1} 占用",
    "move that away, and run the command again": "请把它移走，再重新运行命令",
    "{} has a conflict that is not resolved": "{0:l} 有尚未解决的冲突",
    "resolve it and git add it, then submit the change again": "请解决冲突并执行 git add，然后重新提交改动",
    "{} holds older uncommitted work that cannot be told from this change": (
        "{0} 含有更早的未提交改动，无法与本次改动区分"
    ),
    "to commit that file whole, name it, and the others, with --path; else undo your edit to it": (
        "要整个提交该文件，请用 --path 列出它和其余文件；否则请撤销你对它的编辑"
    ),
    "{} would be committed with the value of {}": "提交 {0} 会带上 {1} 的值",
    "have the code read {} when it runs, then submit it again; or commit that file yourself": (
        "请让代码在运行时读取 {0}，然后重新提交；或自行提交该文件"
    ),
    "is new and over {} MiB": "是新文件且超过 {0} MiB",
    "holds the ignored {}": "含有被忽略的 {0}",
    "{} {}, and would be committed with this change": "{0} {1:T}，却将随本次改动一起提交",
    "take it out or have git ignore it; to commit it, name it, and the others, with --path": (
        "请把它移除或让 git 忽略它；若要提交，请用 --path 列出它和其余文件"
    ),
    "uncommitted work from the start": "开始时未提交的改动",
    "earlier work": "先前的工作",
    "{} is needed, and is committed: {}": "{0:t}是必需的，已一并提交：{1:l}",
    "if the set-up is at fault: git hypo set --setup COMMAND -m WHY": (
        "如果是准备命令有误：git hypo set --setup COMMAND -m WHY"
    ),
    (
        "install the project as editable, and start no Python with -I or -E; or give each checkout an install of "
        "its own: git hypo set --setup 'pip install -e .' -m WHY"
    ): (
        "请以可编辑模式安装项目，且启动 Python 时不要带 -I 或 -E；或让每个检出各自安装：git hypo set --setup "
        "'pip install -e .' -m WHY"
    ),
    "run this step outside the sandbox, or allow that access": "请在沙箱之外运行这一步，或放行该访问",
    "switch the cache off in the command: go test -count=1, gradle --rerun-tasks, bazel test --nocache_test_results": (
        "请在命令中关闭缓存：go test -count=1、gradle --rerun-tasks、bazel test --nocache_test_results"
    ),
    "if that error is expected, send it to /dev/null, or end the command with a check of its own": (
        "如果该错误在意料之中，请把它重定向到 /dev/null，或在命令末尾另加一项检查"
    ),
    "make that test run again; or, if it is itself the defect, name its file: git hypo fix --source PATH": (
        "请让该测试重新运行；如果它本身就是缺陷，请指明其文件：git hypo fix --source PATH"
    ),
    "it ran without {}, which git does not track: {}": "运行时缺少未被 git 跟踪的 {0:l}：{1}",
    "the build had nothing to do: declare the target .PHONY, or use make -B or gradle --rerun-tasks": (
        "构建无事可做：请把目标声明为 .PHONY，或使用 make -B 或 gradle --rerun-tasks"
    ),
    "after -- comes an argument list; for shell syntax, use: -- bash -c 'COMMAND'": (
        "-- 之后应是参数列表；需要 shell 语法时请用：-- bash -c 'COMMAND'"
    ),
    "allow more time with {} SECONDS": "可用 {0} SECONDS 放宽时限",
    "if this failure is the defect itself, say so: {} --expect {} {}": (
        "如果这个失败正是缺陷本身，请明确指出：{0} --expect {1} {2}"
    ),
    (
        "this ran on the code before the fix, with the test files laid over it: put the test in a file of its "
        "own that needs nothing new, name its files with --test-path, say how it fails with --expect, or leave "
        "--test out"
    ): (
        "这次运行用的是修复前的代码，再覆盖上测试文件：请把测试放进不依赖新代码的独立文件，或用 --test-path "
        "指明其文件，或用 --expect 说明它如何失败，或去掉 --test"
    ),
    "if the probe itself is gone or wrong, diagnose again: git hypo retract -m WHY": (
        "如果探针本身已失效或有误，请重新诊断：git hypo retract -m WHY"
    ),
    "if the reproduction is at fault: git hypo set --repro COMMAND -m WHY": (
        "如果是复现命令有误：git hypo set --repro COMMAND -m WHY"
    ),
    "if the suite's command is at fault: git hypo set --suite COMMAND -m WHY": (
        "如果是测试套件的命令有误：git hypo set --suite COMMAND -m WHY"
    ),
    "read its output, fix the cause and run it again: git hypo show {}": (
        "请查看其输出，排除原因后重新运行：git hypo show {0}"
    ),
    "the suite in {}": "测试套件的{0:T}",
    "{} is broken, and proves nothing: {}": "{0:t} 无效，不能说明问题：{1:t}",
    "if this failure is the defect itself, say so: --expect REGEX": (
        "如果这个失败正是缺陷本身，请明确指出：--expect REGEX"
    ),
    "with --setup, no checkout shares {}: have the set-up command make it": (
        "使用 --setup 时，各检出不共享 {0:l}：请让准备命令生成它"
    ),
    "a clean checkout lacks {}: add it to git, or use --setup, --copy or --link": (
        "干净检出中缺少 {0:l}：请把它加入 git，或使用 --setup、--copy 或 --link"
    ),
    "mend the set-up command: it has to work in a new checkout of either side": (
        "请修正准备命令：它必须在改动前后的新检出中都能运行"
    ),
    "install the project as editable, or give each checkout an install of its own: --setup 'pip install .'": (
        "请以可编辑模式安装项目，或让每个检出各自安装：--setup 'pip install .'"
    ),
    "check that the command selects a test, and that the change holds it": "请确认命令选中了测试，且改动中包含该测试",
    "the command has to exit 0, and --metric to match one number in its output": (
        "命令必须以退出码 0 结束，且 --metric 须在其输出中恰好匹配一个数值"
    ),
    "give an --expect that matches this failure, or leave it out": "请给出能匹配这个失败的 --expect，或去掉该选项",
    "if a clean checkout needs a build or an install first: --setup COMMAND": (
        "如果干净检出需要先构建或安装：--setup COMMAND"
    ),
    (
        "this does not fail the same way in a clean checkout, which lacks {}, and PASS has to be earned there; "
        "git hypo set takes --setup COMMAND, --copy PATH and --link PATH"
    ): (
        "干净检出中缺少 {0:l}，失败方式与此不同，而 PASS 必须在干净检出中取得；git hypo set 可接受 --setup "
        "COMMAND、--copy PATH 和 --link PATH"
    ),
    (
        "this does not fail the same way in a clean checkout, and PASS has to be earned there; git hypo set "
        "takes --setup COMMAND, --copy PATH and --link PATH"
    ): (
        "干净检出中的失败方式与此不同，而 PASS 必须在干净检出中取得；git hypo set 可接受 --setup COMMAND、--copy "
        "PATH 和 --link PATH"
    ),
    "or, if no edit would change it: git hypo set {} -m WHY": "或者，如果任何改动都不会影响它：git hypo set {0} -m WHY",
    "finding out whether it fails only for want of {}": "正在确认它是否只因缺少 {0:l} 而失败",
    "no such file in the worktree": "工作树中没有这个文件",
    "it lies outside the worktree": "它在工作树之外",
    "it is only prose": "它只是文字叙述",
    "{} does not name one run": "{0} 不能唯一对应某次运行",
    "see a round's runs: git hypo show R01": "查看某一轮的运行：git hypo show R01",
    "it names no single commit in this repository": "它不能唯一对应本仓库中的某个提交",
    "it cannot be read: {}": "无法读取：{0:t}",
    "lines count upwards from 1": "行号从 1 开始递增",
    "the file has {} lines": "该文件只有 {0} 行",
    "the file has {} line": "该文件只有 {0} 行",
    "{} is not a file": "{0} 不是文件",
    "name each file of the proof: git hypo proof FILE… --purpose P": (
        "请逐个列出证据文件：git hypo proof FILE… --purpose P"
    ),
    "file the part that matters, or compress it": "请只保存要紧的部分，或先压缩",
    "{} cannot name a folder": "{0} 不能用作目录名",
    "use a word or two, as in: --purpose screenshots": "请用一两个词，例如：--purpose screenshots",
    "the set-up command failed, so every run in the worktree is broken": "准备命令失败，因此工作树中的所有运行都无效",
    "fix the cause, or give another: git hypo set --setup COMMAND -m WHY": (
        "请排除原因，或换一条命令：git hypo set --setup COMMAND -m WHY"
    ),
    "copied from the main checkout, where it is untracked: {}": "已从主检出复制未被跟踪的文件：{0:l}",
    "an editable install": "可编辑安装",
    "the report {} cannot be read: {}": "无法读取报告 {0}：{1:t}",
    "the JUnit report {} is not valid XML: {}": "JUnit 报告 {0} 不是有效的 XML：{1}",
    "the report {} is not JUnit XML: it holds <{}>": "报告 {0} 不是 JUnit XML：其中含有 <{1}>",
    "make had nothing to do: declare its target .PHONY": "make 无事可做：请把它的目标声明为 .PHONY",
    "this run needs the secret that is recorded only as [redacted:{}]": "这次运行需要的机密只记录为 [redacted:{0}]",
    "export {}=…, and run the command again": "请执行 export {0}=…，再重新运行命令",
    "this command would run another checkout's code: {} leads there, and Python is told to ignore its environment": (
        "该命令会运行另一个检出的代码：{0} 指向那里，而 Python 被要求忽略环境变量"
    ),
    "leave out -I, -E or env -i, in the command and in its scripts, and run it again": (
        "请从命令及其脚本中去掉 -I、-E 或 env -i，再重新运行"
    ),
    "or give each checkout an install of its own: git hypo set --setup 'pip install -e .' -m WHY": (
        "或让每个检出各自安装：git hypo set --setup 'pip install -e .' -m WHY"
    ),
    "a recorded pattern is not a regular expression: {}": "已记录的模式不是正则表达式：{0}",
    "record another: git hypo set --expect PATTERN -m WHY": "请另行记录一个：git hypo set --expect PATTERN -m WHY",
    "a private key": "私钥",
    "a password in a URL": "URL 中的密码",
    "a token": "令牌",
    "a repair has no approved diagnosis": "修复阶段缺少通过复核的诊断",
}
