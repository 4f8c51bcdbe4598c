"""What searches and certificates conclude, ask and refuse."""

EXPERIMENTS = {
    "if you know a commit where it passed: --good REV": "如果知道它在哪个提交上能通过：--good REV",
    "to compare with a machine where it passes: git hypo isolate env --good FILE -- COMMAND": (
        "要与能通过的机器比较：git hypo isolate env --good FILE -- COMMAND"
    ),
    "to test ideas of your own: {}": "要验证自己的想法：{0}",
    "laid over every commit: {}": "已覆盖到每个提交之上：{0:l}",
    "or, to repeat the topics that a branch has closed: --base REV": "或者，重新验证某个分支已结束的课题：--base REV",
    "no command says what the change has to turn green": "没有给出应由该改动变绿的命令",
    "this branch has not closed {} as solved": "本分支没有以“已解决”结束 {0}",
    "it has closed: {}": "已结束的课题：{0:l}",
    "{} was closed without PASS, so it has no proof to repeat": "{0} 结束时未获 PASS，没有可重新验证的证明",
    "give the command to prove: git hypo certify --base REV -- COMMAND": (
        "请给出要证明的命令：git hypo certify --base REV -- COMMAND"
    ),
    "in a hook or in CI: --allow-empty": "在钩子或 CI 中：--allow-empty",
    "no topic was closed as solved since the merge base with {}": "自与 {0} 的合并基点以来，没有课题以“已解决”结束",
    "the step summary cannot be written: {}": "无法写入步骤摘要：{0:t}",
    "the revision is empty": "版本名为空",
    "that is not the form of isolate {}": "这不是 isolate {0} 的用法",
    "cannot be written": "无法写入",
    "holds other work, which would be lost": "存有其他内容，会被覆盖",
    "name another file, in a folder that exists": "请换一个文件，所在目录须已存在",
    "cannot write {}: {}": "无法写入 {0}：{1:t}",
    "name another --output": "请换一个 --output",
    "no command shows the failure": "没有给出能重现故障的命令",
    "fetch them, and run the command again: git fetch --refetch --no-filter": (
        "请先获取这些文件，再重新运行命令：git fetch --refetch --no-filter"
    ),
    "this is a partial clone, which lacks the files of old commits": "这是部分克隆，缺少旧提交的文件",
    "the budget was spent": "运行预算已用完",
    "the same command goes on from here; for more runs: --budget N": (
        "再次运行同一命令即可从此处继续；要增加运行次数：--budget N"
    ),
    "the same command goes on from here": "再次运行同一命令即可从此处继续",
    "it was interrupted": "搜索被中断",
    "the command broke": "命令运行无效",
    "the bad end {} has no commit that the good end {} lacks": "坏端 {0} 没有任何好端 {1} 所不含的提交",
    "--good names an older commit, where it passes, and --bad a newer one, where it fails": (
        "--good 应是较早且能通过的提交，--bad 应是较新且会失败的提交"
    ),
    "the range is over the limit of {} commits": "范围超出 {0} 个提交的上限",
    "name a later --good": "请指定更晚的 --good",
    "for a rarer failure: --repeat N": "如果故障更罕见：--repeat N",
    "if it fails only with your uncommitted edits: git hypo isolate hunks": (
        "如果只有带上未提交的改动才会失败：git hypo isolate hunks"
    ),
    "the bad end does not fail, in {} of {} runs": "坏端没有失败，{1} 次运行中 {0} 次通过",
    "{} before any commit was ruled out": "{0:t}，尚未排除任何提交",
    "{} with {} of {} commits left": "{0:T}，{2} 个提交中还剩 {1} 个",
    "{}, if any is the cause": "{0:t}（前提是原因确在其中）",
    "it fails where the good end's branch left this one, so the search goes further back": (
        "在好端的分支与本分支的分叉处也会失败，因此继续向前搜索"
    ),
    "it may never have worked, or the cause is not in the commits: git hypo isolate env --good FILE": (
        "它可能从未正常过，或者原因不在提交中：git hypo isolate env --good FILE"
    ),
    "it fails as far back as the first commit, {} ({} tried)": "一直追溯到首个提交 {0} 都会失败（已试 {1} 个）",
    "it fails as far back as the first commit, {}": "一直追溯到首个提交 {0} 都会失败",
    "this clone is shallow, and it fails at {} already, where its history is cut": (
        "这是浅克隆，而在历史截断处 {0} 就已经失败"
    ),
    "fetch the history: git fetch --unshallow (in GitHub Actions, set fetch-depth: 0)": (
        "请获取完整历史：git fetch --unshallow（在 GitHub Actions 中请设置 fetch-depth: 0）"
    ),
    "name an older --good, or leave it out; if the test itself is at fault, mend it and --carry it": (
        "请指定更早的 --good，或去掉该选项；如果是测试本身有误，请修正后用 --carry 带上"
    ),
    "the good end {} fails as often as the bad end": "好端 {0} 与坏端失败得一样频繁",
    "make the broken commits run: --setup COMMAND, --carry PATH, or --expect REGEX if they fail in other words": (
        "请让无效的提交能够运行：--setup COMMAND、--carry PATH；若只是报错措辞不同，则用 --expect REGEX"
    ),
    "it fails from {} on, and no older commit can be run": "从 {0} 起就会失败，更早的提交都无法运行",
    "one of {} commits, {} to {}; broken ones hide which": (
        "{1} 到 {2} 的 {0} 个提交之一；因有提交运行无效，无法确定是哪一个"
    ),
    "{}. The good end is broken too": "{0:t}。好端的运行同样无效",
    "builds were kept between commits, so the answer is checked in clean checkouts": (
        "各提交之间沿用了构建产物，因此要在干净检出中核实结果"
    ),
    "{} without {}": "{0:w}（不含 {1:w}）",
    "the branch of {} began before the good end, where it failed; searching without it": (
        "{0} 所在的分支始于好端之前，当时就会失败；将排除它继续搜索"
    ),
    "{} broke it, but it passes at {}; searching again from there": (
        "{0} 引入了故障，但在 {1} 上又能通过；将从那里重新搜索"
    ),
    "{} broke it, but undoing that does not cure; searching again with it undone": (
        "{0} 引入了故障，但撤销它并不能恢复；将在撤销它之后重新搜索"
    ),
    "make the change first; for one that is committed, name where it began: --base REV": (
        "请先做出改动；如果已经提交，请指明起点：--base REV"
    ),
    "nothing has changed": "没有任何改动",
    "it was not settled in {} runs": "运行 {0} 次后仍无定论",
    "allow more: --budget N": "增加运行次数：--budget N",
    "the old code fails only for want of a name that the change adds: {}": (
        "旧代码只因缺少该改动新增的名称而失败：{0:t}"
    ),
    "test the behaviour; or, if that is the defect: --expect REGEX": "请测试行为本身；如果这正是缺陷：--expect REGEX",
    "leave the change out": "放弃这项改动",
    "a metric is no better with the change": "有一项指标并未因改动而变好",
    "the runs above give its values": "具体数值见上面的运行",
    "mend that, and run it again": "请修正后重新运行",
    "the suite has regressed: {}": "测试套件出现回归：{0:l}",
    "mend what the change broke": "请修复被该改动破坏的部分",
    "it passes without the change, in {} of {} runs: {}": "没有该改动也能通过，{1} 次运行中 {0} 次通过：{2}",
    "give a test that fails while the defect is there; for a rarer failure: --repeat N": (
        "请给出缺陷存在时会失败的测试；如果故障更罕见：--repeat N"
    ),
    "if the test was itself the defect: --source PATH": "如果测试本身就是缺陷：--source PATH",
    "it fails with the change, in a clean checkout: {}": "带上该改动后，在干净检出中失败：{0}",
    "the output above says how": "详情见上面的输出",
    "a run {} the change proves nothing: {}": "{0:T}该改动的一次运行不能说明问题：{1:t}",
    "name a commit with --commit REV, or a branch's start with --base REV; --source PATH searches a test": (
        "请用 --commit REV 指定提交，或用 --base REV 指定分支的起点；--source PATH 可把测试纳入搜索"
    ),
    "no hunk is there to search but the tests that the command names": "除了命令指定的测试，没有可搜索的改动块",
    "no hunk is there to search": "没有可搜索的改动块",
    "not searched: {}; for a submodule, run this command inside it": "未搜索：{0:l}；如果是子模块，请在其中运行本命令",
    "the same in every version: {}": "在每个版本中保持不变：{0:l}",
    "its parent is cut off in this shallow clone": "它的父提交在此浅克隆中已被截断",
    "it is the first commit": "它是首个提交",
    "fetch the history: git fetch --unshallow": "请获取完整历史：git fetch --unshallow",
    "name a later one": "请指定更晚的提交",
    "{} has nothing to be compared with: {}": "{0} 没有可比较的对象：{1:t}",
    "if the cause is older: git hypo bisect": "如果原因更早：git hypo bisect",
    "if it is in a file that was the same in every version: --source PATH": (
        "如果原因在某个各版本都保持不变的文件中：--source PATH"
    ),
    "changed files": "改动的文件",
    "{} edits": "{0:w} 处改动",
    "a copy": "副本",
    "its ignored files are too much to copy, so the tests run in this checkout": (
        "被忽略的文件太多，无法复制，因此测试将在当前检出中运行"
    ),
    "this checkout": "当前检出",
    "ignored paths": "被忽略的路径",
    "{} ignored paths": "{0:w} 个被忽略的路径",
    "there are over {} {}, which is the limit": "{1:t}的数量超出上限 {0:w}",
    "begin with a part of them": "请先从其中一部分开始",
    "if the failure comes and goes, leave out --once": "如果故障时有时无，请去掉 --once",
    "it does not fail, in {} of {} runs": "没有失败，{1} 次运行中 {0} 次通过",
    "builds that were kept have misled the search; again, in clean checkouts": (
        "沿用的构建产物误导了搜索；将在干净检出中重来"
    ),
    "the {} that the runs point to do not fail by themselves": "运行结果所指向的{0:t}单独并不会导致失败",
    "no run has passed": "没有一次运行通过",
    "make it run with the good ones, or name another failure: --expect REGEX": (
        "请让它在只含正常项时能够运行，或另行指定失败：--expect REGEX"
    ),
    "no run has passed: with fewer {}, it is broken": "没有一次运行通过：减少{0:t}后，运行即无效",
    "it fails as often with none of the {}": "去掉全部{0:t}后，失败得一样频繁",
    "{} before the failure was measured": "{0:t}，尚未测出故障",
    "{} with {} {} left, which fail together": "{0:T}，还剩 {1:w} 个{2:t}，它们合在一起会导致失败",
    "the first run is broken, and shows no failure: {}": "首次运行无效，没有显示出故障：{0:t}",
    "going on from run {} of the same search; --restart begins again": (
        "从同一搜索的第 {0} 次运行继续；--restart 可从头开始"
    ),
    "the environment has changed since this search was cut short, so it starts again": (
        "上次搜索中断后环境已有变化，因此从头开始"
    ),
    "the failure to look for: {}": "要查找的故障：{0}",
    "the metric is {}": "指标为 {0:w}",
    "these fail at the good end too, and are passed over: {}": "以下各项在好端同样失败，已略过：{0:l}",
    "name another file": "请换一个文件",
    "begin with a part of it": "请先从其中一部分开始",
    "{} is UTF-16": "{0} 是 UTF-16 编码",
    "the lines of {} end in a bare CR": "{0} 的各行以单独的 CR 结尾",
    "save it with LF or CRLF line endings": "请以 LF 或 CRLF 换行符保存",
    'either the cause is not in the list, or the command does not read it from the file "$HYPO_ITEMS"': (
        '要么原因不在列表中，要么命令没有从文件 "$HYPO_ITEMS" 读取列表'
    ),
    "{} is empty": "{0:w} 为空",
    "name a file with one item on each line": "请指定每行一项的文件",
    "{} lines": "{0:w} 行",
    "give the command and the seed with which the victim failed; for a rarer failure: --repeat N": (
        "请给出受害测试失败时所用的命令和种子；如果故障更罕见：--repeat N"
    ),
    "the victim fails alone: git hypo bisect": "受害测试单独运行也会失败：git hypo bisect",
    "if an earlier run has left a file that breaks it, remove that": "如果是之前的运行留下的文件导致失败，请将其删除",
    "the cause may be a conftest.py or a plugin that only the whole session loads": (
        "原因可能是只有完整会话才会加载的 conftest.py 或插件"
    ),
    "give one that runs pytest here; for another runner: git hypo isolate lines FILE -- COMMAND": (
        "请给出在此处运行 pytest 的命令；其他测试运行器请用：git hypo isolate lines FILE -- COMMAND"
    ),
    "did you mean {}?": "你是指 {0:l} 吗？",
    "pytest --collect-only -q lists the ids": "pytest --collect-only -q 可列出测试编号",
    "the command started no pytest session that can be ordered": "该命令没有启动可调整顺序的 pytest 会话",
    "the command runs no test {}": "该命令没有运行测试 {0}",
    "its own order": "原有顺序",
    "{} tests": "{0:w} 个测试",
    "declared to be at fault: {}": "声明为缺陷所在：{0}",
    "taken as given: {}": "视为既定：{0}",
    "look at its proofs yourself: git hypo report": "请自行查看它的证据：git hypo report",
    "if the defect came with this branch, a squash may have left no commit that shows it": (
        "如果缺陷是本分支引入的，压缩合并后可能已没有能重现它的提交"
    ),
    "there is no {} to carry": "没有可携带的 {0}",
    "name a file or a folder of this checkout": "请指定当前检出中的文件或目录",
    "where the command passes, run: env -0 >good.env": "请在命令能通过的环境中运行：env -0 >good.env",
    "{} is not the output of env: it does not begin with NAME=VALUE": "{0} 不是 env 的输出：它不以 NAME=VALUE 开头",
    "compare the code: git hypo bisect": "比较代码：git hypo bisect",
    "every run has PYTHONDONTWRITEBYTECODE=1, so that variable has not been tried": (
        "每次运行都带有 PYTHONDONTWRITEBYTECODE=1，因此该变量未经检验"
    ),
    "no variable differs from the good environment": "没有任何变量与正常环境不同",
    "{} variables": "{0:w} 个变量",
    "importing {}": "导入 {0:w}",
    "{} (which is not set)": "{0:w}（未设置）",
    "does what was ruled out hold?": "已排除的结论是否成立？",
    "is it really {}?": "原因真是 {0:t} 吗？",
    "which of the {}?": "是哪些{0:t}？",
    "it fails with only a part of {}": "只取 {0:t} 的一部分也会失败",
    "{} did not hold up in a trial": "{0:t} 未能通过对照试验",
    "does it fail?": "是否会失败？",
    "does it fail every time?": "是否每次都失败？",
    "it has stopped failing: the last {} runs passed": "故障不再出现：最近 {0} 次运行都通过了",
    "no cause was found": "没有找到原因",
    "{} are left, {} to {}": "还剩 {0:w} 个，从 {1} 到 {2}",
    "{} before {} was confirmed": "{0:T}，尚未证实 {1:t}",
    "{} before a cause was found": "{0:t}，尚未找到原因",
    "how often does it fail?": "失败有多频繁？",
    "does it come and go with a seed?": "故障是否随种子时有时无？",
    "it passes only with old code and a plain environment together, so each may be enough": (
        "只有同时使用旧代码和精简环境才能通过，因此两者可能各自都足以致错"
    ),
    "to find the commit: env {}git hypo why -- COMMAND": "要找出该提交：env {0}git hypo why -- COMMAND",
    "the edits in {} are not searched": "未搜索 {0:l} 中的改动",
    "for a submodule, run this inside it": "如果是子模块，请在其中运行本命令",
    "there is no commit yet": "还没有任何提交",
    "it fails only in this checkout, so no other code can be tried": "它只在当前检出中失败，因此无法尝试其他代码",
    "it failed in every run": "每次运行都失败",
    "only the tests are edited": "只有测试被改动",
    "nothing is uncommitted": "没有未提交的改动",
    "does it fail without the uncommitted edits?": "去掉未提交的改动后是否仍会失败？",
    "at HEAD it is broken ({})": "在 HEAD 上运行无效（{0:t}）",
    "if that is the same failure: --expect REGEX; if it lacks a file: --carry PATH": (
        "如果那是同一个故障：--expect REGEX；如果缺少文件：--carry PATH"
    ),
    "it fails at HEAD too": "在 HEAD 上同样失败",
    "does it fail with the tests as they were committed?": "使用已提交的测试是否仍会失败？",
    "which commit brought it in?": "是哪个提交引入的？",
    "it fails at {} too, so the search goes further back": "在 {0} 上同样失败，因此继续向前搜索",
    "{}, but it fails before that too": "{0:t}，但在那之前也会失败",
    "commit {} ({})": "提交 {0:w}（{1}）",
    "one of {} commits, {} to {}": "{1:w} 到 {2:w} 的 {0:w} 个提交之一",
    "broken commits hide which one": "因有提交运行无效，无法确定是哪一个",
    "the test that shows it came with {}": "暴露该故障的测试来自{0:t}",
    "the code before it fails its tests too": "在它之前的代码同样通不过它的测试",
    "{}, but git blame gives those lines to {}": "{0:t}，但 git blame 显示这些行出自 {1:w}",
    "ruled out {}: {}": "已排除{0:t}：{1:t}",
    "the probe fails. In run {}, {}": "探针失败。在运行 {0:w} 中，{1:t}",
    "no test": "无测试",
    "seed {}": "种子 {0:w}",
    "it comes and goes under a fixed {} too": "固定 {0:l} 后仍然时有时无",
    "none of {} seeds made it pass": "{0} 个种子都没能让它通过",
    "none of {} seeds made it fail every time": "{0} 个种子都没能让它每次失败",
    "it passes with {}": "使用 {0} 时能通过",
    "a clean checkout": "干净检出",
    "does it fail in a clean checkout?": "在干净检出中是否会失败？",
    "in a clean checkout it is broken ({})": "在干净检出中运行无效（{0:t}）",
    "it passed in a clean checkout, but that did not hold up in a trial": "它曾在干净检出中通过，但未能通过对照试验",
    "{}, too much to copy": "{0:l}（太大，无法复制）",
    "its path, its refs or a submodule": "检出的路径、引用或某个子模块",
    "it passes in a copy of this checkout, so the cause may be {}": "它在当前检出的副本中能通过，因此原因可能是：{0:t}",
    "which of the ignored paths?": "是哪些被忽略的路径？",
    "it cannot run without {}, which was copied and not built anew": (
        "缺少 {0:l} 就无法运行，而它是复制来的，并未重新构建"
    ),
    "it fails with no ignored file but .env, which stays since it may choose a database": (
        "被忽略的文件只留 .env 时仍会失败；.env 可能决定所用的数据库，因此予以保留"
    ),
    "if the command is safe without .env, move that aside and run it again": (
        "如果没有 .env 也能安全运行该命令，请把它移开后重新运行"
    ),
    "it fails in a clean checkout too, which has your {}": "在干净检出中同样失败（其中带有你的 {0:l}）",
    "it fails in a clean checkout too": "在干净检出中同样失败",
    "say how a checkout is built: --setup {}": "请说明如何构建一个检出：--setup {0}",
    "for another runner: git hypo isolate lines FILE -- COMMAND": (
        "其他测试运行器请用：git hypo isolate lines FILE -- COMMAND"
    ),
    "only pytest's tests are reordered": "只能调整 pytest 测试的顺序",
    "does {} fail alone?": "{0} 单独运行是否会失败？",
    "{} fails alone": "{0} 单独运行也会失败",
    "{} is broken alone ({})": "{0} 单独运行时无效（{1:t}）",
    "{} passes when the tests run in one process": "所有测试在同一进程中运行时，{0} 能通过",
    "{} passes alone": "{0} 单独运行能通过",
    "does it fail without {}?": "去掉 {0:t} 后是否仍会失败？",
    "the usual settings": "常见设置",
    "the command sets {} itself": "命令自己设置了 {0}",
    "to have that tried: --env {}=VALUE": "要检验该变量：--env {0}=VALUE",
    "it fails without {} too": "去掉 {0:l} 后同样失败",
    "it fails with a plain locale too": "使用最简区域设置时同样失败",
    "without {} it is broken ({})": "去掉 {0:l} 后运行无效（{1:t}）",
    "the uncommitted edits at {} break it": "未提交的改动 {0:l} 导致失败",
    "the ignored {} breaks it": "被忽略的 {0:l} 导致失败",
    "it fails after {}": "在 {0:t} 之后运行就会失败",
    "it depends on the variable {}": "故障取决于变量 {0:t}",
    "it fails every time with {}": "使用 {0} 时每次都失败",
    "{} brought it in": "故障源自{0:t}",
    "undoing the commit cures HEAD": "撤销该提交后 HEAD 恢复正常",
    "undoing the commit does not cure HEAD": "撤销该提交后 HEAD 仍未恢复",
    "{}, at {}": "{0:T}，位于 {1:l}",
    "with it, {} of {} runs failed; without it, {} of {}": (
        "有它时，{1} 次运行中 {0} 次失败；没有它时，{3:w} 次中 {2} 次失败"
    ),
    "with it undone, {} causes the failure too": "撤销它之后，{0} 同样会导致该故障",
    "it ran in the topic's worktree, {}": "它是在课题的工作树 {0} 中运行的",
}
