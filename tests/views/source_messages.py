"""Read the templates of the tool's messages from its source: each line of a string, with {} for each field."""

import ast
import re
from functools import cache
from itertools import product

from tests.project import ROOT

# Nothing here is shown in a topic, or it is for agents, or it is no message.
ENGLISH_ONLY = (
    r"hypo/(change_scope|completion|hook_event|main|parser|push_lines|verbs|commands/(doctor|hook|install))\.py",
    r"libhypo/(scope|integrations|views/zh|runs/shim)/",
    r"libhypo/capabilities/agents/(brief_sections|duties|summaries|truncate|tells|diffs)\.py",
    r"libhypo/capabilities/(trace/brief|guard/(draft_review|notes))\.py",
)
# These put their text into blocks, with labels. Only their errors and notes are messages.
OF_BLOCKS = (
    r"hypo/(?!searching|process|commands/(why|bisect|certify))|libhypo/(views|reports)/"
    r"|.*/(views|briefs|\w*report|capability|earlier|result|novelty|follow_ups|review_file)\.py"
)
# These hold commands, and the words of other programs.
OF_DATA = (
    r"libhypo/(shell|source/|changes/judges/|disk/removal|git/(worktrees|objects|launcher)|ledger/schema|loop/evident_suite|topic/failure"
    r"|evidence/abridging|runs/(?!runner\.|reports|secret_shapes|own_code))"
)
TAKES_MESSAGE = (
    r"HypoError|Negative|UsageError|Refused|NeedsConsent|Failed|Damaged|TooNew"
    r"|interrupted|.*\.notice|hints\.append|arguments\.text"
)
TAKES_NO_MESSAGE = (
    r"(.*\.)?_?tr(\.field)?|labels_of|re\.\w+|.*\.(startswith|endswith|add_argument|encode)|arguments\.add_\w+|Suggestion|Code"
    r"|ValueError|LookupError|Todo|Why|_cite|_missing|Para|Section"
)
# Single strings that read like messages, and are none.
NO_MESSAGES = (
    r"not a git repository|must be run in a work tree|is deprecated|Negative patterns|ignoring unknown|disabling cone"
    r"|unrecognized (negative )?pattern|lazy fetch|unable to read tree|no makefile found|Makefile: |no test specified"
    r"|failed on (setup|teardown)|collection failure|exclude: |test: |env: |node --test$|approve --partial|\"?\$\("
    r"|in place$|\{\}, at $|(waits for the user|not scanned|\{\} more): $"
    r"|exec 2>>|set -o pipefail; |deep \?seek|\{\} now, but commit  has|session \{\}$"
    # What is written into a trail, where other tools read it
    r"|reviewed by $|flag on $|flagged by \{\}$|author: |not declared|\{\} flags?$|rows 1-|correction: "
    r"|no row mentioned|\(no subject\)|row \{\} #"
)
_WITHOUT_TEXT = (ast.Name, ast.expr_context, ast.ImportFrom, ast.Import, ast.arg)
_FIELD = re.compile("\0(.*?)\1", re.S)
_SMALL_WORDS = "the|an?|it|is|or|and|then|to|of|for|if|in|with|what|shows?|lists|says|first|again|has|must"
_PROSE = rf"(?<![\w./<=-])({_SMALL_WORDS})\b(?![-=/])"


def _field(node):
    return ["\0" + ast.unparse(node) + "\1"]


def _name(node):
    """Return what a call calls, less any arguments."""
    if isinstance(node, ast.Attribute):
        return f"{_name(node.value)}.{node.attr}"
    return _name(node.func) if isinstance(node, ast.Call) else getattr(node, "id", "")


def _joined(parts):
    return ["".join(choice) for choice in product(*parts)]


class _Module:
    """The strings of one file."""

    def __init__(self, file):
        self.tree = ast.parse(file.read_text())
        self.inlined = set()

    def texts(self, node, names):
        """Return all that an expression can come to. A variable that holds a part of a sentence is filled in."""
        match node:
            case ast.Constant(str(text)):
                return [text]
            case ast.JoinedStr(values):
                return _joined(self.texts(value, names) for value in values)
            case ast.FormattedValue(value, -1, None):
                return self.texts(value, names)
            case ast.FormattedValue(value):
                return _field(value)
            case ast.BinOp(left, ast.Add(), right) if _is_text(node):
                return _joined([self.texts(left, names), self.texts(right, names)])
            case ast.BinOp(left, ast.Mult()) if _is_text(left):
                return [*self.texts(left, names), ""]
            case ast.IfExp(_, body, orelse) if _is_text(node):
                return list(dict.fromkeys([*self.texts(body, names), *self.texts(orelse, names)]))
            case ast.Name(name) if len(names.get(name, ())) == 1 and _is_text(value := names[name][0]):
                texts = self.texts(value, names | {name: []})
                if any(not text or text[0] in " ,;:" or text[-1] == " " for text in texts):
                    self.inlined.add(value)
                    return texts
        return _field(node)

    def strings(self, node, names, is_wanted):
        """Yield each outermost string expression under a node, its texts, and whether it is a message."""
        if isinstance(node, _WITHOUT_TEXT) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return
        if isinstance(node, ast.FunctionDef):
            names = _assignments(node)
        if isinstance(node, ast.Assign) and re.search("hint|advice", _name(node.targets[0]), re.I):
            is_wanted = True
        if isinstance(node, ast.Call):
            name = _name(node.func)
            if re.fullmatch(TAKES_MESSAGE, name):
                is_wanted = True
                for used in ast.walk(node):
                    for value in names.get(used.id, ()) if isinstance(used, ast.Name) else ():
                        if _is_text(value) or isinstance(value, ast.Tuple | ast.List):
                            yield from self.strings(value, names | {used.id: []}, True)
            elif re.fullmatch(TAKES_NO_MESSAGE, name):
                is_wanted = False
        if is_text := _is_text(node):
            yield node, self.texts(node, names), is_wanted
        for child in _fields(node) if is_text else ast.iter_child_nodes(node):
            yield from self.strings(child, names, is_wanted)


def _is_text(node):
    kind = type(node)
    if kind is ast.BinOp:
        return isinstance(node.op, ast.Add | ast.Mult) and (_is_text(node.left) or _is_text(node.right))
    if kind is ast.IfExp:
        return _is_text(node.body) or _is_text(node.orelse)
    return kind is ast.JoinedStr or (kind is ast.Constant and isinstance(node.value, str))


def _fields(node):
    """Yield the parts of a string expression that are not text."""
    for child in ast.iter_child_nodes(node):
        if _is_text(child) or isinstance(child, ast.FormattedValue):
            yield from _fields(child)
        else:
            yield child


def _assignments(function):
    names = {}
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.NamedExpr):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            is_pairs = isinstance(target, ast.Tuple) and isinstance(node.value, ast.Tuple)
            for name, value in zip(target.elts, node.value.elts, strict=False) if is_pairs else [(target, node.value)]:
                if isinstance(name, ast.Name):
                    names.setdefault(name.id, []).append(value)
    return names


def is_prose(template):
    """Whether a line has words to translate, and is not only a command, a pattern or a name."""
    if re.match(NO_MESSAGES, template):
        return False
    if re.match(r"(git|export|cd|pip|pipx) |--|-m ", template):
        return bool(re.search(_PROSE, re.sub(r"'[^']*'", "", template)))
    words = re.findall(r"(?<![^ (])[A-Za-z][a-z']+(?![^ ,;:.?)])", template)
    return " " in template.strip() and bool(words) and not re.search(r"\\[a-z.(]|\(\?|\w\|\w.*\|.*\||[\0\t]", template)


@cache
def source_templates():
    """Return the templates that need a translation, each with its place and its fields, and then all the others."""
    wanted, others = {}, set()
    for file in sorted(ROOT.glob("*hypo/**/*.py")):
        path = str(file.relative_to(ROOT))
        if any(re.match(pattern, path) for pattern in ENGLISH_ONLY):
            continue
        module = _Module(file)
        for node, texts, is_wanted in list(
            module.strings(module.tree, {}, not re.match(f"{OF_BLOCKS}|{OF_DATA}", path))
        ):
            for line in (line for text in texts for line in text.split("\n")):
                template = re.sub(r"(\{\})+", "{}", _FIELD.sub("{}", line))
                if is_wanted and node not in module.inlined and is_prose(template):
                    wanted.setdefault(template, (path, _FIELD.findall(line)))
                else:
                    others.add(re.sub(r"\{\w+\}", "{}", template))
    return wanted, others
