"""`HybridMetadataExtractor` with and without a provider."""

import subprocess
import sys

from docmind_assets import HybridMetadataExtractor
from tests.llm.loopback import Raw
from tests.paperwork import invoice


def test_a_provider_that_was_down_for_one_file_is_asked_about_the_next(desk, server, settings_for):
    file, extractor = desk.put("a.txt", invoice()), HybridMetadataExtractor(settings_for())
    server.script = [Raw(401)]
    by_rules, with_model = extractor.extract(file), extractor.extract(file)
    assert [one.metadata.intelligence.routing.provider for one in (by_rules, with_model)] == ["rules", "openai"]
    assert by_rules.amount == with_model.amount == 120


def test_without_a_provider_langgraph_is_not_loaded(desk):
    script = "import sys, docmind_assets as d; d.HybridMetadataExtractor().extract(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, desk.put("a.txt", invoice())], text=True).split()
    assert ("docmind_assets.pipeline.steps" in loaded, "langgraph" in loaded) == (True, False)
