"""The errors, hints and notes of git, the ledger and the files of a topic."""

STORAGE = {
    "{} leads outside the worktree": "{0} 指向工作树之外",
    "replace the symlink on that path with a real folder": "请把该路径上的符号链接换成真正的目录",
    "restore the ledger from git (git log -p shows who changed it), then run: git hypo verify": (
        "请从 git 恢复账本（git log -p 可查看是谁改的），然后运行：git hypo verify"
    ),
    "{} and {} more": "{0:l} 及另外 {1:w} 项",
    "cannot read {}, so it cannot be compared": "无法读取 {0}，因此不能比较",
    "the submodule {} is not a working repository": "子模块 {0} 不是可用的仓库",
    "fix it: git submodule update --init": "修复方法：git submodule update --init",
    "this worktree has lost its repository, as after a move": "此工作树已找不到它的仓库，可能是被移动过",
    "in the main checkout, run git hypo list, or git worktree repair with this worktree's path": (
        "请在主检出中运行 git hypo list，或以此工作树的路径为参数运行 git worktree repair"
    ),
    "{} is not in a git repository": "{0} 不在 git 仓库中",
    "change to a repository, or make one: git init": "请切换到某个仓库，或新建一个：git init",
    "this is a bare repository or a .git folder, with no working tree": "这是裸仓库或 .git 目录，没有工作树",
    "change to a checkout, or make one: git worktree add PATH": "请切换到某个检出，或新建一个：git worktree add PATH",
    "fix what git reports, and try again": "请解决 git 报告的问题后重试",
    "GIT_INDEX_FILE names no file: {}": "GIT_INDEX_FILE 指向的文件不存在：{0}",
    "unset GIT_INDEX_FILE": "请执行 unset GIT_INDEX_FILE",
    "GIT_DIR names {}, whose working tree is not this folder": "GIT_DIR 指向 {0}，而它的工作树不是当前目录",
    "set GIT_WORK_TREE too, or unset GIT_DIR": "请同时设置 GIT_WORK_TREE，或执行 unset GIT_DIR",
    "a merge": "合并（merge）",
    "a revert": "还原（revert）",
    "a rebase": "变基（rebase）",
    "a bisection": "二分查找（bisect）",
    "a cherry-pick": "拣选（cherry-pick）",
    "git commit failed:": "git commit 失败：",
    "{} is under way": "{0:t} 正在进行",
    "finish or abort it, then run: {}": "请先完成或中止它，然后运行：{0}",
    "{} is read-only": "{0} 是只读的",
    "{}.lock exists": "{0}.lock 已存在",
    "wait for the other git process, or remove the file if there is none; then run: {}": (
        "请等待另一个 git 进程结束，若没有这样的进程则删除该文件；然后运行：{0}"
    ),
    "git commit failed, as when a hook rejects it": "git commit 失败，可能是被钩子拒绝",
    "fix that, then run: {}": "请解决该问题，然后运行：{0}",
    "the object {} is not here, as in a partial clone": "本地没有对象 {0}，这可能是部分克隆",
    "fetch what is missing: git fetch --refetch --no-filter": "请获取缺失的内容：git fetch --refetch --no-filter",
    "a patch would not restore these edits. {}": "补丁无法还原这些改动。{0}",
    "nothing was reverted; save or undo the edits by hand, then run the command again": (
        "没有回滚任何内容；请手动保存或撤销这些改动，再重新运行命令"
    ),
    "{} names no commit in this repository": "{0} 不是本仓库中的提交",
    "name a branch, tag or commit that is here; git fetch brings one that is not": (
        "请指定本地已有的分支、标签或提交；本地没有的可用 git fetch 获取"
    ),
    "HEAD names no commit yet": "HEAD 尚未指向任何提交",
    "make a first commit: git commit": "请先创建首个提交：git commit",
    "name one branch, tag or commit; git branch --all lists the branches": (
        "请指定一个分支、标签或提交；git branch --all 可列出所有分支"
    ),
    "fetch it: git fetch --unshallow {} +refs/heads/{}:refs/remotes/{}": (
        "请先获取：git fetch --unshallow {0} +refs/heads/{1}:refs/remotes/{2}"
    ),
    "fetch it: git fetch {} +refs/heads/{}:refs/remotes/{}": "请先获取：git fetch {0} +refs/heads/{1}:refs/remotes/{2}",
    "{} does not name one commit": "{0} 不能唯一对应某个提交",
    "{} may not mean what you intend: {}": "{0} 的含义可能与你的本意不符：{1}",
    "give a full ref name, such as refs/heads/main, or a commit id": (
        "请给出完整的引用名（如 refs/heads/main）或提交编号"
    ),
    "check the repository: git fsck": "请检查仓库：git fsck",
    "this clone is shallow, and its cut may hide the true merge base": "这是浅克隆，真正的合并基点可能在截断处之前",
    "{} and {} share no history": "{0} 与 {1} 没有共同的历史",
    "pass the branch that this one was made from as --base": "请把本分支的来源分支传给 --base",
    "there are {} merge bases: {}": "共有 {0} 个合并基点：{1:l}",
    "pass one of them as --base, or merge the base into the branch": "请把其中之一传给 --base，或把基点合并到本分支",
    "git is not on PATH": "PATH 中没有 git",
    "install git 2.39 or later": "请安装 git 2.39 或更高版本",
    "exit status {}": "退出码 {0:w}",
    "Permission denied": "没有权限",
    "give this user access to that path, or have git ignore it, and run the command again": (
        "请授予当前用户访问该路径的权限，或让 git 忽略它，再重新运行命令"
    ),
    "objects are missing, as in a treeless clone; fetch them: git fetch --refetch --filter=blob:none": (
        "有对象缺失，这可能是无树克隆；请先获取：git fetch --refetch --filter=blob:none"
    ),
    "fix what git reports, and run the command again": "请解决 git 报告的问题，再重新运行命令",
    "{} is not a kind of event": "{0} 不是已知的事件类型",
    "correct that value, and run the command again": "请改正该值，再重新运行命令",
    "this step would record over {} MiB": "这一步要记录的内容超过 {0} MiB",
    "record less at once; long text belongs in a file: git hypo proof FILE --purpose notes": (
        "请减少单次记录的内容；长文本应存为文件：git hypo proof FILE --purpose notes"
    ),
    "the event is over the limit of {} MiB": "事件超出 {0} MiB 的上限",
    "this is not a whole JSON value ({})": "这不是完整的 JSON 值（{0}）",
    "this is not an event": "这不是事件",
    "format version {}": "格式版本 {0:w}",
    "the event lacks the key {}": "事件缺少键 {0}",
    "the event was changed: its content does not hash to its id": "事件被改动过：其内容的哈希与编号不符",
    "the event's id, parents, time, actor or kind has the wrong type": (
        "事件的 id、parents、time、actor 或 kind 类型有误"
    ),
    "the key {}": "键 {0:w}",
    "an event of kind {}": "类型为 {0} 的事件",
    "a field or a value that this release lacks ({})": "本版本不支持的字段或值（{0}）",
    "this is newer than the tool: it holds {}": "数据比本工具新，其中含有：{0:t}",
    "upgrade git-hypo": "请升级 git-hypo",
    "{} is a symlink or a folder, where a file belongs": "{0} 应是文件，实际却是符号链接或目录",
    "remove it, or restore the file from git": "请将其删除，或从 git 恢复该文件",
    "restore the file from git": "请从 git 恢复该文件",
    "the chain is broken: event {} is named as a parent, but is missing": "事件链已断：事件 {0} 被列为父事件，却不存在",
    "the chain is broken: only a start has no parent": "事件链已断：只有开始事件可以没有父事件",
    "it holds no event": "其中没有任何事件",
    "the chain is a loop": "事件链构成了环",
    "an event refers to something that is not there ({})": "有事件引用了不存在的内容（{0}）",
    "the ledger would pass its limit of {} MiB": "账本将超出 {0} MiB 的上限",
    "go on in a new topic: git hypo start": "请在新课题中继续：git hypo start",
    "to word it yourself: {} -m TEXT": "要自己撰写提交信息：{0} -m TEXT",
    "for a sign-off or a ticket: {} --signoff --ticket ID": "要加上签署或工单号：{0} --signoff --ticket ID",
    "for all topics, .hypo.toml has signoff, ticket and subject": (
        "要对所有课题生效，可在 .hypo.toml 中设置 signoff、ticket 和 subject"
    ),
    "to leave a probe or a proof out: git hypo withhold FILE -m WHY": (
        "要排除某个探针或证据文件：git hypo withhold FILE -m WHY"
    ),
    "HEAD is detached, so the commit would be on no branch": "HEAD 处于分离状态，提交将不属于任何分支",
    "git switch {}, then run: {}": "先运行 git switch {0}，再运行：{1}",
    "a hook has added this to the commit: {}": "有钩子向提交中加入了：{0:l}",
    "correct {}; git help hypo describes it": "请改正 {0}；说明见 git help hypo",
    "{} is not UTF-8": "{0} 不是 UTF-8",
    "save it as UTF-8; {}": "请另存为 UTF-8；{0:t}",
    "{} is not valid TOML: {}": "{0:t} 不是有效的 TOML：{1}",
    "stands twice": "出现了两次",
    "{}: the key {} {}": "{0:t}：键 {1} {2:t}",
    "{} must be {}": "{0:w} 必须是 {1:t}",
    "root must be a folder inside the repository, such as {}": "root 必须是仓库内的目录，例如 {0}",
    "subject must be text, with no other fields than {kind}, {summary}, {topic} and {ticket}": (
        "subject 必须是文本，且只能含有 {kind}、{summary}、{topic} 和 {ticket} 这几个字段"
    ),
    'text, such as "ABC-123"': '文本，例如 "ABC-123"',
    'a folder, such as "../worktrees"': '目录，例如 "../worktrees"',
    "{} stays local, in no commit: {}": "{0} 只保留在本地，不进入任何提交：{1:t}",
    "it holds a secret": "它含有机密",
    "it holds content that is kept out of git": "它含有不应进入 git 的内容",
    "it is over {} MiB": "它超过 {0} MiB",
    "a hook rewrites it": "有钩子会改写它",
    "it was withheld": "它已被指定不予提交",
    "move {} away, to go on from what is committed": "请把 {0} 移走，以便从已提交的内容继续",
    "no topic is named {}; there is {}": "没有名为 {0} 的课题；现有 {1:l}",
    "no topic is named {}": "没有名为 {0} 的课题",
    "see them with git hypo list; start or resume one with {}": (
        "可用 git hypo list 查看；要开始或继续一个课题，请用 {0}"
    ),
    "this repository has no topic in any worktree": "本仓库的所有工作树中都没有课题",
    "several topics fit: {}": "有多个课题符合：{0:l}",
    "pick one, as in: git hypo status -t {}": "请选择一个，例如：git hypo status -t {0}",
    "{} changed after its review and before its commit, so the approval is stale": (
        "{0:l} 在复核之后、提交之前有改动，复核因此失效"
    ),
    "{} is on the branch {}, and HEAD is elsewhere": "{0} 在分支 {1} 上，而 HEAD 在别处",
    "or move the topic here: git hypo start {} --in-place": "或把课题移到此处：git hypo start {0} --in-place",
    "a file": "文件",
    "{} is {}, so the record cannot go there": "{0} 是{1:t}，无法在那里存放记录",
    'name another folder in {}, as in: root = "hypo-driven-ps"': (
        '请在 {0} 中另指定一个目录，例如：root = "hypo-driven-ps"'
    ),
    "the probe {} was gone, and is back as it last ran": "探针 {0} 已丢失，现已恢复为上次运行时的内容",
    "a site builder may take {} for a page; file notes with git hypo proof": (
        "站点生成器可能把 {0} 当作页面；笔记请用 git hypo proof 保存"
    ),
    "{} was edited by hand, and is made from the ledger. Your version is saved as {}": (
        "{0} 由账本生成，却被手动编辑过。你的版本已另存为 {1}"
    ),
    "text was taken out of steps that are in no commit yet, so {} of them have new ids": (
        "已从尚未提交的步骤中移除文本，因此其中 {0} 个步骤有了新的编号"
    ),
    "submit it again as it is now, or undo it; git hypo status says where the topic stands": (
        "请按现状重新提交，或将其撤销；git hypo status 可查看课题的当前状态"
    ),
    "the step is recorded, but not committed": "这一步已记录，但尚未提交",
    "a commit is still owed": "还有一次提交尚未完成",
    "then run: {}": "然后运行：{0}",
    "its pages are in format {}, and this release knows formats up to {}": (
        "其页面的格式版本为 {0}，而本版本最高支持 {1}"
    ),
    "the views of {}, which a newer release wrote": "{0} 的各页面（由更新的版本写入）",
    "the wording of {}/{}, which is in the older page format {}": "{0}/{1} 的措辞（它使用较旧的页面格式 {2}）",
    "it is missing": "它不存在",
    "it does not say what the ledger says": "它与账本的内容不符",
    "a stale view: {}": "页面已过时：{0:t}",
    "the worktree of {} was removed": "{0} 的工作树已被删除",
    "{} is missing": "{0:w} 不存在",
    "it is the ledger of another topic, {}": "这是另一个课题 {0} 的账本",
    "two branches continued this topic, and their ledgers are not joined yet": "两个分支各自推进了本课题，账本尚未合并",
    "a hook cannot record a step in the topic that is being committed": "钩子不能在正在提交的课题中记录步骤",
    "keep hooks to commands that only read, such as git hypo verify": "钩子中请只使用只读命令，例如 git hypo verify",
    "someone else has just started this topic": "其他人刚刚开始了这个课题",
    "{}, then run: {}": "{0}，然后运行：{1}",
    "{}, and run the command again": "{0:t}，再重新运行命令",
    # Sandboxes
    "if a sandbox forbids that, run the command outside it, or ask the user to": (
        "若是沙箱禁止了这项操作，请在沙箱之外运行该命令，或请用户运行"
    ),
    "outside the sandbox, or where it is writable, run: {}": "请在沙箱之外或可写之处运行：{0}",
    (
        ".git is read-only here, so the topic stays in this checkout, as with --in-place; to give it a branch and "
        "a worktree, start it outside the sandbox"
    ): ("此处 .git 只读，课题留在当前检出目录，如同 --in-place；若要让它有自己的分支和工作树，请在沙箱之外开始"),
    "{} needs a worktree, and git can make none while {} is read-only": "{0} 需要工作树，而 {1} 只读时 git 无法创建",
    "run this one step outside the sandbox, or ask the user to: git hypo start {}": (
        "请在沙箱之外运行这一步，或请用户运行：git hypo start {0}"
    ),
    "recorded; .git is read-only here, so the commit waits until git hypo commit runs outside the sandbox": (
        "已记录；此处 .git 只读，提交将留待在沙箱之外运行 git hypo commit 时完成"
    ),
}
