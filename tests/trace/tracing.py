"""A topic with three explanations of the shop's low totals."""

LANES = ("code-path", "config-env", "measurement-artifact")


def begin(p, *options, lanes=LANES):
    p.open(*options)
    for lane in lanes:
        p.hypo("add", f"it is {lane}", "--lane", lane, "--predicts", f"signs of {lane}")
    return p


def observe(p, words, claim="seen", **options):
    """`words` are the options of `evidence`, with spaces between them."""
    return p.json("evidence", *words.split(), "-m", claim, **options)


def step(p, words, text="because", **options):
    return p.json("trace", *words.split(), "-m", text, **options)


def refusal(p, verb, words, code=3):
    """The error's code. A refusal records nothing."""
    before = p.ledger.read_bytes()
    found = p.error(verb, *words.split(), "-m", "because", code=code)
    assert p.ledger.read_bytes() == before
    return found


def order(facts):
    return [entry["id"] for entry in facts["ranking"]]


def reasons(facts):
    return {entry["id"]: entry["reasons"] for entry in facts["ranking"]}


def blocking(facts):
    return [lack["code"] for lack in facts["missing"] if lack["blocks"]]


def gather(p):
    """E1 to E3: H1 is strong, H2 moderate and H3 contradicted, and each is sought on both sides."""
    observe(p, "--for H1 --against H3 --tier 2 --source shop.py:2", "the slice drops a price")
    observe(p, "--for H2,H3 --tier 4 --source notes.txt:1", "the notes differ")
    observe(p, "--against H1 --against H2 --tier 5 --source shop.py:1", "nobody touched it")
    return p


def complete(p):
    gather(p)
    for lens in ("systems", "premortem", "science"):
        step(p, f"lens {lens}", f"{lens} finding")
    step(p, "rebuttal", "only one machine shows it")
    step(p, "answer --cite E1", "the slice is everywhere")
    return p
