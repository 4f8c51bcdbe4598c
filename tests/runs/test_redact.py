import base64
import gzip
import io
import json
import os
import random
import string
import textwrap
import tracemalloc
import zipfile
from urllib.parse import quote

import pytest

from libhypo.runs.redact import MissingSecret, Redactor
from tests.project import write

STRONG = "m4de/Up+9xQ7?zK2>vB8~nL5wR3tY6pJ"
WEAK = "marigold"
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SECRET_URL", "https://x.invalid/hook/hidden"),
        ("DB_PASSWORD", 'hid"den\\é'),
        ("TLS_KEY", "hidden-one\r\nhidden-two"),
        ("PIN_PASS", "hid3"),
    ],
)
def test_a_variables_value_however_it_is_printed(name, value):
    printed = " ".join((value.replace("\r", ""), repr(value), json.dumps(value)))
    assert "hid" not in Redactor({name: value}, "/work").output(printed)


@pytest.mark.parametrize(
    "text",
    [
        "psql postgres://bob:hid/den@h/db",
        "psql postgres://bob:hid@den@h/db",
        "git clone https://hidden0123456789ab@h/x",
        "curl -s -u bob:hidden h",
        "curl -H 'X-Api-Key: hidden123' h",
        """send '{"password": "hidden"}'""",
        "connect password=hidden1",
        "API_TOKEN=hidden run",
    ],
)
def test_shapes_are_hidden_and_come_back_for_a_run(text):
    redactor = Redactor({}, "/work")
    recorded = redactor.command(text)
    assert "hid" not in recorded + Redactor({}, "/work").output(text) and "den" not in recorded
    assert redactor.restore(recorded, "/work") == text
    with pytest.raises(MissingSecret):
        Redactor({}, "/work").restore(recorded, "/work")


@pytest.mark.parametrize(
    "text",
    [
        "token = lex(source)",
        "login(password=password)",
        "http://h:8080/a@b",
        "http://h:8080?to=a@b.c",
        "MAX_TOKENS=100000 SORT_KEY=created_at",
        "--token expired",
        "KEY_FILE=/etc/k",
    ],
)
def test_ordinary_text_stays(text):
    assert Redactor({"AUTH_MODE": "source", "TOKEN": "lex"}, "/work").command(text) == text


def test_a_variable_that_holds_a_secret_is_taken_whole_from_the_environment():
    recorded = Redactor({}, "/work").variable("CONN", "mysql://u:hidden@h/d")
    assert Redactor({"CONN": "mysql://u:other@h/d"}, "/work").restore(recorded, "/work") == "mysql://u:other@h/d"


def b64(text):
    return base64.b64encode(text.encode()).decode()


def survives(printed, text):
    return [piece for at in range(len(printed) - 7) if (piece := printed[at : at + 8]) in text]


@pytest.mark.parametrize(
    "printed",
    [
        f"{STRONG[:12]}...{STRONG[-13:]}",
        f"{STRONG[:9]}[14 chars]{STRONG[-9:]}",
        f"{STRONG[3:19]}…",
        *(b64(f"{user}:{STRONG}") for user in ("u", "me", "app")),
        base64.urlsafe_b64encode(STRONG.encode()).decode(),
        b64(STRONG)[:20],
        STRONG.encode().hex(),
        STRONG.encode().hex(" ", 2).upper(),
        quote(STRONG, ""),
        "\nE    ".join(textwrap.wrap(STRONG, 7)),
        "\n".join(textwrap.wrap(b64(STRONG), 9)),
        STRONG.encode("utf-16-le").decode(),
        b64(f"app:{WEAK}"),
        WEAK.encode().hex(),
    ],
)
def test_no_long_piece_of_any_form_survives(printed):
    redactor = Redactor({"API_KEY": STRONG, "DB_PASSWORD": WEAK}, "")
    text = f"é got b'{printed}' é"
    hidden, recorded = redactor.output(text), redactor.command(text)
    assert redactor.secret_in(text.encode()) and not redactor.secret_in(hidden.encode())
    assert hidden.startswith("é got b'") and hidden.endswith("' é") and not survives(printed, hidden)
    assert "\0" in text or not survives(printed, recorded)
    assert redactor.restore(recorded, "") == text


def test_a_phrase_is_known_by_its_two_ends():
    redactor = Redactor({"PASSPHRASE": "correct-horse-battery-staple"}, "")
    assert redactor.output("'correct-hors...ry-staple' battery-staple") == "'[redacted:PASSPHRASE]' battery-staple"


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("SECRET_KEY", "django-insecure-x8k2q9z7w1m4", "django-insecure- is insecure"),
        ("SECRET_KEY", "SuperSecretPassword8f3a9c1d", "Password: SecretPassword"),
        ("WEBHOOK", "https://hooks.k8s1.invalid/services/q9z7w1m4x8", "GET https://hooks.k8s1.invalid/services/"),
        ("WEBHOOK", "https://k8s1.invalid/q9z7w1m4x8", "?next=https%3A%2F%2Fk8s1.invalid%2F"),
        ("SENTRY_DSN", "https://q9z7w1m4x8k2@o45.in1.invalid/7", "cannot reach o45.in1.invalid"),
        ("DATABASE_URL", "postgres://shop:q9z7w1m4x8@db.invalid/shop", "postgres://shop@db.invalid/shop"),
        ("DATABASE_URL", "postgres://orders:orders@db/x", "psql -U orders"),
        ("API_KEY", "q9z7w100000000m4", "0x00000000"),
        ("DB_PASSWORD", WEAK, "marigolds marigold_seed amarigold"),
        ("POSTGRES_PASSWORD", "postgres", "POSTGRES_PASSWORD=postgres psql -U postgres"),
        ("DB_PASSWORD", "changeme", "grep changeme settings"),
        ("TOKEN_ALGORITHM", "HS256", "sign with HS256"),
        ("KAFKAUI_PASSWORD", "kafkaui", "docker logs kafkaui"),
    ],
)
def test_what_only_resembles_a_value_stays(name, value, text):
    redactor = Redactor({name: value}, "")
    assert (redactor.output(text), redactor.command(text), redactor.secret_in(text.encode())) == (text, text, "")


@pytest.mark.parametrize("text", ["mysql -p{}", r"'a\n{}'", "pw%3D{}", "u:{}", "{}."])
def test_a_weak_value_is_hidden_where_it_stands_alone(text):
    assert Redactor({"PASSWORD": WEAK}, "").command(text.format(WEAK)) == text.format("[redacted:PASSWORD]")


def test_a_word_with_a_number_is_hidden_after_a_hyphen():
    assert (
        Redactor({"PASSWORD": "marigold7"}, "").output("id-marigold7 marigold77") == "id-[redacted:PASSWORD] marigold77"
    )


@pytest.mark.parametrize("files", [{f"{WEAK}/a.sql": ""}, {"compose.yml": f"user: {WEAK}\n"}])
def test_a_weak_value_that_is_committed_is_no_secret(p, in_process, files):
    def recorded():
        redactor = Redactor({"PASSWORD": WEAK, "API_KEY": STRONG}, str(p.root))
        return redactor.command(f"-U {WEAK} {STRONG}"), redactor.variable("PASSWORD", WEAK)

    write(p.root / "notes.txt", WEAK)
    assert recorded() == ("-U [redacted:PASSWORD] [redacted:API_KEY]", "[redacted:PASSWORD]")
    p.commit(files | {"notes.txt": STRONG})
    assert recorded() == (f"-U {WEAK} [redacted:API_KEY]", WEAK)


def test_a_path_that_exists_stays(tmp_path):
    (tmp_path / "build" / f"{WEAK}.d").mkdir(parents=True)
    recorded = Redactor({"PASSWORD": WEAK}, str(tmp_path)).command(f"run {WEAK} >build/{WEAK}.d/new")
    assert recorded == f"run [redacted:PASSWORD] >build/{WEAK}.d/new"


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeffAPI_KEY={STRONG}\r\nA=b\r\n".encode(),
        f"export API_KEY='{STRONG}' # ours".encode(),
        f'no setting here\nA="open\nAPI_KEY={STRONG}\n'.encode(),
        f'API_KEY="{STRONG}'.encode(),
        f'API_KEY="first line\r\n{STRONG}"'.encode(),
        f"API_KEY={STRONG}\nAPI_KEY=later7Value1x".encode(),
        f"A={STRONG}\nAPI_KEY=${{A}}".encode(),
        f"# caf\xe9\nAPI_KEY={STRONG}\nPASSWORD=caf\xe9caf\xe9".encode("latin-1"),
        f"API_KEY={STRONG}".encode("utf-16"),
        f"DATABASE_URL=postgres://u:{quote(STRONG, '')}@h/d".encode(),
    ],
)
def test_env_files_as_people_write_them(tmp_path, capfd, caplog, content):
    write(tmp_path / ".env", content)
    assert Redactor({}, str(tmp_path)).output(STRONG).startswith("[redacted:")
    assert capfd.readouterr() == ("", "") and not caplog.records


def test_which_env_files_are_read(tmp_path):
    seen = [".env", "tree/.env.local", "tree/prod.env", "tree/.envrc", "tree/apps/web/.env", "a/b/c/d/.env"]
    unseen = ["tree/.env.example", "tree/node_modules/x/.env", "tree/m/n/o/p/.env"]
    main, values = tmp_path / "main", {}
    for number, name in enumerate([*seen, "../outside", *unseen]):
        write(main / name, f"API_KEY={values.setdefault(name, f'q{number}z7w')}")
    (main / "tree/.env.linked").symlink_to(tmp_path / "outside")
    (main / "tree/.env.loop").symlink_to(".env.loop")
    (main / "tree/.env").mkdir()
    os.mkfifo(main / "tree/pipe.env")
    redactor = Redactor({"API_KEY": STRONG}, f"{main}/tree", [str(main), f"{main}/a/b/c/d/e", f"{main}/gone"])
    assert [name for name, value in values.items() if redactor.output(value) == value] == unseen
    assert redactor.output(STRONG) == "[redacted:API_KEY]"
    assert redactor.command(values[".env"]) == "[redacted:HYPO_SECRET]"  # API_KEY would bring back another value


def test_env_files_that_change_during_a_step(tmp_path):
    (tmp_path / "backend").mkdir()
    redactor = Redactor({}, str(tmp_path))
    for value in ("q1z7w1m4", "q2z7w1m4"):
        assert redactor.output(value) == value
        write(tmp_path / "backend/.env", f"API_KEY={value}")
        assert redactor.restore("[redacted:API_KEY]", "") == value
        assert redactor.output(f"{value} q1z7w1m4") == "[redacted:API_KEY] [redacted:API_KEY]"


@pytest.mark.parametrize("seed", range(4))
def test_commands_come_back_and_output_passes_the_gate(seed):
    rng = random.Random(seed)
    known = {"API_KEY": STRONG, "PASSWORD": WEAK, "HOME": "/home/me", "DB_URL": "x://u:q9z7%21w1m4@h/d"}
    parts = [*known.values(), STRONG[4:20], b64(STRONG), "q9z7!w1m4", TOKEN, "/work", "postgres", "é", "\udce9", "\0"]
    parts += ["[redacted:X]", "[redacted:API_KEY]", "[redacted]", "[redacted:", "[$HOME]", "[$BRACKET]", "$HOME]"]
    parts += ["--token ", "API_KEY=", "password=", "://u:", "@h", "other7Value", "...", *"[]/ \n'"]
    for _ in range(100):
        redactor, text = Redactor(known, "/work"), "".join(rng.choices(parts, k=rng.randint(1, 8)))
        recorded, hidden = redactor.command(text), Redactor(known, "/work").output(text)
        assert redactor.restore(recorded, "/work") == text
        assert not survives(STRONG, recorded + " " + hidden), text
        assert not Redactor(known, "/work").secret_in(hidden.encode(errors="surrogateescape")), text


def test_a_recorded_command_can_be_edited():
    redactor = Redactor({"API_KEY": STRONG}, "/work")
    redactor.keeps_marks = True
    assert redactor.command(f"[$HOME]/x [redacted:A] {STRONG}") == "[$HOME]/x [redacted:A] [redacted:API_KEY]"


def test_no_piece_of_a_random_secret_survives():
    rng = random.Random(1)
    for alphabet in ("0123456789abcdef", string.ascii_letters + string.digits + "-_"):
        known = {f"KEY_{number}": "".join(rng.choices(alphabet, k=40)) for number in range(100)}
        pieces = [value[(at := rng.randrange(32)) : at + 9] for value in known.values()]
        assert Redactor(known, "").output(", ".join(pieces)) == ", ".join(f"[redacted:{name}]" for name in known)


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", "nothing")
        archive.writestr("b", content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "packed",
    [
        lambda text: b"\x89\0\xff" + text.encode() + b"\0\xfe",
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: gzip.compress(text.encode())[:-4],
        lambda text: zipped(" " * ((1 << 20) - 5) + text),
    ],
)
def test_the_gate_looks_into_files(packed):
    redactor = Redactor({"PASSWORD": WEAK}, "")
    assert redactor.secret_in(packed(f"with {WEAK}"), known_only=True) == "PASSWORD"
    assert [redactor.secret_in(packed(TOKEN), known_only) for known_only in (False, True)] == ["a token", ""]
    assert not redactor.secret_in(packed("nothing")) and not redactor.secret_in(packed("nothing")[:12])


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("x://u:q9z7w1m4@h", "a password in a URL"),
        ("-----BEGIN PRIVATE KEY-----\n" + b64(STRONG), "a private key"),
        ('pem.startswith("-----BEGIN PRIVATE KEY-----")', ""),
        ('f"x://{user}:{password}@h" x://u:%s@h x://u:${PW}@h postgres://postgres:postgres@h x://u:pass@h', ""),
        ('password=hidden1 {"password": "hidden"} sk-learn-style-estimator-checks', ""),
    ],
)
def test_the_gate_takes_only_sure_shapes(text, label):
    assert Redactor({}, "").secret_in(text.encode()) == label


def test_the_gate_unpacks_with_bounded_memory():
    content = gzip.compress(bytes(16 << 20)) * 64
    tracemalloc.start()
    try:
        assert not Redactor({}, "").secret_in(content) and tracemalloc.get_traced_memory()[1] < 12 << 20
    finally:
        tracemalloc.stop()
