import pytest

from docmind_assets import DocMindError, HybridMetadataExtractor, load_settings
from docmind_assets.parsing import limits
from docmind_assets.pipeline.steps import STEPS
from tests.paperwork import invoice


def test_the_extractor_gives_the_same_record_as_the_assets_and_stores_nothing(desk, tmp_path):
    desk.ingest({"a.txt": invoice()})
    extracted = HybridMetadataExtractor(load_settings(home=tmp_path / "unused")).extract(desk.folder / "a.txt")
    timeless = {"metadata": {"intelligence": {"pipeline": {"durations_ms"}}}}
    assert extracted.model_dump(exclude=timeless) == desk.record("a.txt").model_dump(exclude=timeless)
    assert list(extracted.metadata.intelligence.pipeline.durations_ms) == [
        name for name, step in STEPS.items() if step.is_per_document
    ]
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
