"""What a document, a file name, a mail header or a provider holds never steers the terminal."""

import io
import json
import logging
import re
import zipfile
from email.message import EmailMessage
from xml.etree import ElementTree

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from docmind_assets.cli.output import printable, printable_messages
from docmind_assets.text.controls import with_controls_escaped
from tests.llm.loopback import Loopback
from tests.paperwork import invoice

CONTROLS = "\x9b31m\x1b]0;x\x07\x7f\u202e\u2066"
RAW = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
NAME = "Müller 株式会社\x9b\u202e.txt"
FEE = f"A late payment bears a fee of 2% {CONTROLS} for each month."
CLAIM = FEE.replace("2%", "9%")
REMINDERS = "Reminders are sent by post."
QUESTION = "What is the fee for late payment?"
COMMANDS = [
    *(
        f"{command} {option}"
        for command in (
            *("list", "list --quarantined", "search Consulting", "search payment", "review", "correspondents"),
            *(f"show '{NAME}'", f"show '{NAME}' --text", "show terms.txt --text", "show mail.eml", f"review '{NAME}'"),
            *("payments", "deadlines --as-of 2026-03-15", "ask 'Which invoices are unpaid?'", "ask --standing"),
            *(f"ask '{QUESTION}' --document terms.txt", f"ask '{QUESTION}' --each"),
            f"check '{CLAIM}' --document terms.txt",
        )
        for option in ("", "--json")
    ),
    *("export --format jsonl", "export --format csv", "export --summary correspondent"),
    *("deadlines --as-of 2026-03-15 --ics -", "verify", "doctor"),
    *(f"set '{NAME}' holder_name 'Ada{CONTROLS}'", f"undo '{NAME}'", f"unset '{NAME}' title"),
    *(f"review '{NAME}' --accept", f"correspondents rename Norvik 'Nordvik{CONTROLS}'", f"remove '{NAME}'"),
]


@pytest.fixture
def filled(desk, monkeypatch):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "=?utf-8?q?Brandt=C2=9B=E2=80=AE?= <a@brandt.example>", "Papers \x9b\u202e"
    mail.set_content(f"Dear Ada, {CONTROLS} the payment is late.")
    bill = invoice(issuer="Norvik\x9b\u202e Ltd", footer=f"Due date: 14 April 2026 {CONTROLS}")
    files = {NAME: bill.replace("€120.00", "€170.00"), "mail.eml": mail.as_bytes(), "empty\x9b\u202e.pdf": b""}
    desk.ingest(files | {"terms.txt": f"SERVICE AGREEMENT\n\n1. Late Payment\n\n{FEE} {REMINDERS}\n"})
    desk.run("set", NAME, "title", f"Bill {CONTROLS}")
    monkeypatch.setenv("DOCMIND_STANDING_QUESTIONS", '["Which invoices are unpaid?"]')
    return desk


def raw_in(result):
    return RAW.findall((result.stdout_bytes + result.stderr_bytes).decode().replace("\r\n", "\n"))


def test_no_command_prints_a_control_character(filled):
    line = {"id": CONTROLS, "question": QUESTION, "claim": CLAIM, "document": "terms.txt"}
    batch = filled.put("batch.jsonl", f"{json.dumps(line)}\n{json.dumps(line | {'document': CONTROLS})}")
    commands = [f"ask --batch '{batch}'", f"check --batch '{batch}'", *COMMANDS]
    assert {command: raw for command in commands if (raw := raw_in(filled.run(command)))} == {}


def test_nor_does_an_error_or_an_ingest(filled):
    filled.put("again/" + NAME, invoice("7"))
    filled.put("damaged\x9b\u202e.pdf", b"%PDF-1.7 \x9b")
    statuses = {f"ingest '{filled.folder}'": 0, "retry": 0, "reprocess": 0, f"show '{NAME}'": 1, f"list '{NAME}'": 2}
    assert [command for command, status in statuses.items() if raw_in(filled.run(command, status=status))] == []


def test_nor_does_a_providers_reply(filled, monkeypatch):
    with Loopback() as server:
        monkeypatch.setenv("DOCMIND_LLM__OPENAI__BASE_URL", server.url)
        server.script = [{"claims": [{"text": REMINDERS, "source": 1, "quote": REMINDERS}]}]
        server.always({"verdicts": [{"claim": 1, "reason": CONTROLS, "verdict": "unsupported"}]})
        result = filled.run("ask --json --document terms.txt", QUESTION)
    assert (raw_in(result), "judge" in server.steps) == ([], True)


def test_json_loses_nothing_and_letters_stay_readable(filled):
    shown = filled.run("show --json", NAME).stdout
    assert json.loads(shown) == filled.record(NAME).model_dump(mode="json")
    assert "Müller 株式会社\\u009b\\u202e.txt" in shown
    assert json.loads(shown) in map(json.loads, filled.run("export").stdout.splitlines())
    assert "Müller 株式会社" in filled.run("export --format csv").stdout


def test_a_workbook_is_valid_and_free_of_them(filled):
    with zipfile.ZipFile(io.BytesIO(filled.run("export --format xlsx").stdout_bytes)) as workbook:
        text = "".join(part for name in workbook.namelist() for part in ElementTree.XML(workbook.read(name)).itertext())
    assert ("Müller 株式会社" in text, RAW.findall(text), "_x001B_" in text) == (True, [], False)


def test_errors_and_warnings_are_printable(capsys):
    with pytest.raises(click.ClickException, match="No such") as caught, printable_messages():
        logging.Logger("without a handler").warning("The provider says: %s", CONTROLS)
        raise click.BadParameter(f"No such file: {NAME}")
    caught.value.show()
    printed = capsys.readouterr().err
    assert ("The provider says" in printed, "Müller" in printed, RAW.findall(printed)) == (True, True, [])


@given(st.text(st.sampled_from(f'{CONTROLS}\\"\u2028\x85\r\nü\udc9b')))
def test_any_text_comes_back_from_its_json_line(text):
    line = with_controls_escaped(json.dumps(text, ensure_ascii=False))
    assert (json.loads(line.encode()), len(line.splitlines()), RAW.findall(line)) == (text, 1, [])
    assert (len(printable(text)), RAW.findall(printable(text))) == (len(text), [])
