import json

import pytest

from libhypo.runs.redact import MissingSecret, Redactor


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
