from dataclasses import replace

import pytest

from docmind_assets import DocMindError, HybridMetadataExtractor, load_settings
from docmind_assets.parsing import limits
from docmind_assets.pipeline import stages
from tests.paperwork import invoice


def test_a_new_version_recomputes_that_stage_and_what_follows(desk, monkeypatch):
    desk.ingest({"a.txt": invoice()})
    monkeypatch.setitem(stages.STAGES, "extracted_fields", replace(stages.EXTRACTION, version="next"))
    assert [name for name, count in desk.ingest().items() if count] == list(stages.STAGES)[2:]
    assert desk.record("a.txt").metadata.intelligence.pipeline.stage_versions["extracted_fields"] == "next"


def test_a_setting_recomputes_the_stages_that_read_it(desk):
    desk.ingest({"a.txt": invoice()})
    desk.settings["tag_rules"] = [{"tag": "Project Fjord", "correspondent": "Norvik"}]
    assert [name for name, count in desk.ingest().items() if count] == ["tags", "validated_records"]
    assert "project-fjord" in desk.record("a.txt").tags


def test_a_fault_in_a_stage_costs_that_document_until_the_stage_is_mended(desk, monkeypatch):
    def fails_on_one(dossier):
        if "666" in dossier[stages.ParsedDocument].text:
            raise ZeroDivisionError
        return stages.EXTRACTION.run(dossier)

    with monkeypatch.context() as patched:
        patched.setitem(stages.STAGES, "extracted_fields", replace(stages.EXTRACTION, version="0", run=fails_on_one))
        desk.ingest({"a.txt": invoice(), "b.txt": invoice("666")})
        assert (desk.record("a.txt").status, desk.record("b.txt").status) == ("archived", "quarantined")
    desk.ingest()
    assert desk.record("b.txt").status == "archived"


def test_the_extractor_gives_the_same_record_as_the_assets_and_stores_nothing(desk, tmp_path):
    desk.ingest({"a.txt": invoice()})
    extracted = HybridMetadataExtractor(load_settings(home=tmp_path / "unused")).extract(desk.folder / "a.txt")
    timeless = {"metadata": {"intelligence": {"pipeline": {"durations_ms"}}}}
    assert extracted.model_dump(exclude=timeless) == desk.record("a.txt").model_dump(exclude=timeless)
    assert list(extracted.metadata.intelligence.pipeline.durations_ms) == ["parsed_documents", *stages.STAGES]
    assert extracted.title == "Invoice 2041 from Norvik Ltd"
    assert not (tmp_path / "unused").exists()


def test_the_extractor_quarantines_an_unreadable_file(desk):
    assert HybridMetadataExtractor().extract(desk.put("empty.pdf", b"")).status == "quarantined"


def test_the_extractor_quarantines_a_file_over_the_limit(desk, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    record = HybridMetadataExtractor().extract(desk.put("a.txt", invoice()))
    assert (record.status, "over the limit" in record.error) == ("quarantined", True)


@pytest.mark.parametrize("name", ["missing.pdf", "."])
def test_the_extractor_names_a_path_that_is_no_file(tmp_path, name):
    with pytest.raises(DocMindError, match=f"no file at .*{tmp_path.name}"):
        HybridMetadataExtractor().extract(tmp_path / name)
