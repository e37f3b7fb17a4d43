from pathlib import Path

import pytest

from docmind_assets.errors import DocMindError
from docmind_assets.settings import load_settings


@pytest.fixture
def settings_file(tmp_path):
    (tmp_path / "home").mkdir()
    return tmp_path / "home" / "docmind.toml"


def test_arguments_outrank_variables_which_outrank_the_file(settings_file, monkeypatch):
    settings_file.write_text('language = "de"\nworkers = 1\ntime_zone = "Europe/Berlin"\n[llm.openai]\nmodel = "a"\n')
    monkeypatch.setenv("DOCMIND_WORKERS", "2")
    monkeypatch.setenv("DOCMIND_LANGUAGE", "fr")
    monkeypatch.setenv("DOCMIND_LLM__OPENAI__TIMEOUT", "5")
    settings = load_settings(language="en")
    assert (settings.language, settings.workers, settings.time_zone) == ("en", 2, "Europe/Berlin")
    assert (settings.llm.openai.model, settings.llm.openai.timeout) == ("a", 5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_as_windows_does(settings_file, encoding):
    settings_file.write_bytes('Language = "DE"\r\nown_names = "Jörg Ott"\r\n'.encode(encoding))
    assert (load_settings().language, load_settings().own_names) == ("de", ["Jörg Ott"])


@pytest.mark.parametrize("content", [b"", "\r\n".encode("utf-16"), b"# mine\r# too\r"])
def test_a_file_without_settings_is_read_in_silence(settings_file, caplog, content):
    settings_file.write_bytes(content)
    assert (load_settings().language, caplog.text) == ("en", "")


@pytest.mark.parametrize("name", ["docmind.toml.txt", "DocMind.TOML"])
def test_a_misnamed_file_is_not_passed_over(settings_file, name):
    settings_file.with_name(name).write_text('language = "de"')
    with pytest.raises(DocMindError, match=f"{name} .* rename"):
        load_settings()


def test_doctor_says_where_settings_go_and_makes_no_archive(desk):
    home = desk.settings["home"]
    assert f"no archive in {home} yet" in desk.run("doctor").stdout
    home.mkdir()
    assert f"write {home / 'docmind.toml'}" in desk.run("doctor").stdout
    (home / "docmind.toml").touch()
    assert f"read from {home / 'docmind.toml'}" in desk.run("doctor").stdout


def test_doctor_finds_a_schedule_that_dagster_would_refuse(desk, settings_file):
    settings_file.write_text('schedule = "nightly"')
    assert "`schedule`" in desk.run("doctor", status=1).stderr


@pytest.mark.parametrize(("text", "folders"), [("/a, b", ["/a, b"]), ('["/a", "/b"]', ["/a", "/b"])])
def test_a_variable_holds_one_item_or_a_json_list(monkeypatch, text, folders):
    monkeypatch.setenv("DOCMIND_FOLDERS", text)
    assert load_settings().folders == [Path(folder) for folder in folders]


def test_a_relative_path_in_the_file_starts_at_the_file_and_in_a_variable_here(settings_file, monkeypatch):
    settings_file.write_text('folders = ["inbox", "~/Scans"]\nmodels_folder = "models"')
    settings = load_settings()
    assert settings.folders == [settings_file.with_name("inbox"), Path.home() / "Scans"]
    assert settings.models_folder == settings_file.with_name("models")
    monkeypatch.setenv("DOCMIND_FOLDERS", "inbox")
    assert load_settings().folders == [Path.cwd() / "inbox"]


def test_annotations_have_a_variable_without_prefix(monkeypatch):
    monkeypatch.setenv("MISTRAL_OCR_DOCUMENT_ANNOTATIONS", "true")
    assert load_settings().mistral_ocr_document_annotations


@pytest.mark.parametrize(
    ("variable", "value", "named"),
    [
        ("DOCMIND_WORKER", "2", "worker"),
        ("DOCMIND_WORKERS", "many", "workers"),
        ("DOCMIND_LLM__OPENAI__MODLE", "x", "llm.openai.modle"),
        ("DOCMIND_TIME_ZONE", "Mars/Olympus", "time_zone"),
        ("DOCMIND_TIME_ZONE", "Europe", "time_zone"),
        ("DOCMIND_FOLDERS", "~Scans", "folders.0"),
        ("DOCMIND_HOME", "~Archive", "home"),
        ("DOCMIND_HOME", "/keep?/archive", "home"),
        ("DOCMIND_HOME", "/My%20Archive", "home"),
        ("DOCMIND_HOME", __file__, "home"),
        ("DOCMIND_OWN_NAMES", "[oops", "own_names"),
    ],
)
def test_a_wrong_variable_is_named(monkeypatch, variable, value, named):
    monkeypatch.setenv(variable, value)
    with pytest.raises(DocMindError, match=f"`{named}`"):
        load_settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("own_name = 'A'", "`own_name`"),
        ('folders = ["C:\\Users"]', "backslashes"),
        (r'folders = ["D:\taxes\new"]', "backslashes"),
    ],
)
def test_a_wrong_file_names_the_cause(settings_file, text, message):
    settings_file.write_text(text)
    with pytest.raises(DocMindError, match=message):
        load_settings()


def test_an_error_never_repeats_a_key(settings_file):
    settings_file.write_text("[llm.openai]\napikey = 'sk-secret'")
    with pytest.raises(DocMindError) as error:
        load_settings()
    assert "sk-secret" not in str(error.value)
