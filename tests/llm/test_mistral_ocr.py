"""Mistral's OCR as the parser, and what its annotation spares."""

from base64 import b64encode
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

from docmind_assets.model.pages import Annotation, EmbeddedInvoice
from docmind_assets.model.replies import annotation_shape
from docmind_assets.model.results import Extraction, Routing, Summary
from docmind_assets.parsing.markdown import place_markdown
from docmind_assets.parsing.mistral import parse_with_mistral
from docmind_assets.pipeline.mistral_parsing import RemoteParse, parse_remotely
from docmind_assets.providers import build_ocr_service
from resources.llm.faults import ProviderError
from resources.llm.schema import strict_schema
from tests.llm.documents import AS_INVOICE, FIELDS, INVOICE, model_says, parsed, rules_found, scan
from tests.llm.loopback import HTML, Raw, filled, ocr_reply

PNG = scan()
MARKDOWN = (
    "# Invoice\n\n![logo](img-0.jpeg)\n\n| Item | Price |\n| --- | --: |\n| **Total** | \\$240.00 |\n\nR&amp;D ****1234"
)
REQUIRED = {name: FIELDS[name] for name in ("issue_date", "amount", "currency", "correspondent_name")}


@pytest.fixture
def read(settings_for, replies):
    def run(data=PNG, local=None, annotate=False, **others):
        chosen = settings_for("mistral", ocr="mistral", mistral_ocr_document_annotations=annotate, **others)
        return parse_with_mistral(data, local, build_ocr_service(chosen), chosen, replies)

    return run


def pdf(page_count=1, **options):
    file = BytesIO()
    canvas = Canvas(file, **options)
    for _ in range(page_count):
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def annotation(**values):
    return filled(strict_schema(annotation_shape()), values)


def test_markdown_becomes_rows_and_cells_and_the_reply_is_stored(read, server):
    server.always(ocr_reply([MARKDOWN, "Page two"]))
    document = read()
    assert [page.text for page in document.pages] == ["Invoice\nItem  Price\nTotal  $240.00\nR&D ****1234", "Page two"]
    assert (document.provider, document.pre_extracted, document.warnings) == ("mistral", None, [])
    assert read() == document
    [call] = server.calls
    assert call.body["document"]["image_url"].endswith(b64encode(PNG).decode())
    assert call.schema is None


def test_text_is_placed_where_its_block_stands(read, server):
    corners = {"top_left_x": 500, "top_left_y": 1000, "bottom_right_x": 1000, "bottom_right_y": 1050}
    blocks = [{"type": "text", "content": "Total 5.00", **corners}]
    dimensions = {"dpi": 200, "width": 1000, "height": 2000}
    server.always(ocr_reply([{"markdown": "Total 5.00", "dimensions": dimensions, "blocks": blocks}]))
    [page] = read().pages
    left, top, right, _ = page.lines[0].box
    assert (left / page.width, top / page.height, right / page.width) == pytest.approx((0.5, 0.5, 1))


def test_an_exact_text_layer_is_kept_when_the_service_reads_the_same(read, server):
    server.always(ocr_reply([INVOICE.replace("240.00", "246.00")]))
    assert read(pdf(), parsed()).pages == parsed().pages


def test_what_the_service_cannot_read_or_improve_is_not_sent(read, server):
    assert read(b"plain text") is None
    assert read(pdf(encrypt="secret")) is None
    assert read(pdf(), parsed(embedded_invoice=EmbeddedInvoice(fields={}))) is None
    assert server.calls == []


@pytest.mark.parametrize("response", [Raw(401), Raw(500), HTML])
def test_a_fault_is_raised_for_the_local_parser_to_take_over(read, server, response):
    server.always(response)
    with pytest.raises(ProviderError):
        read()


@pytest.mark.parametrize(
    "rejection",
    [
        Raw(400, {"object": "error", "type": "invalid_request_file", "message": "Image could not be loaded"}),
        Raw(400, {"object": "error", "type": "document_parser_invalid_file", "code": "3740"}),
        Raw(413, "Payload Too Large"),
        Raw(415),
        Raw(422, {"detail": [{"loc": ["body", "document"], "msg": "Invalid document", "type": "value_error"}]}),
    ],
)
def test_rejected_files_are_read_locally_for_good_and_the_service_stays_on(settings_for, server, replies, rejection):
    settings = settings_for("mistral", ocr="mistral")
    service = build_ocr_service(settings)
    server.script = [rejection] * 3 + [ocr_reply(["text"])]
    *rejected, accepted = (parse_remotely(PNG, None, service, settings, replies) for _ in range(4))
    assert rejected == [RemoteParse(None, is_provisional=False)] * 3
    assert accepted.document.text == "text"
    assert service.usage() == {"mistral_ocr_pages": 1, "mistral_ocr_rejected_files": 3}


def test_an_unknown_model_is_not_taken_for_a_bad_file(settings_for, server, replies):
    settings = settings_for("mistral", ocr="mistral")
    server.always(Raw(400, {"object": "error", "type": "invalid_model", "message": "Invalid model: ocr"}))
    assert parse_remotely(PNG, None, build_ocr_service(settings), settings, replies).is_provisional


@pytest.mark.parametrize(("page_count", "calls"), [(1000, 1), (1001, 0)])
def test_a_file_over_the_page_limit_is_not_sent(settings_for, server, replies, page_count, calls):
    settings = settings_for("mistral", ocr="mistral")
    server.always(ocr_reply(["text"]))
    assert not parse_remotely(pdf(page_count), None, build_ocr_service(settings), settings, replies).is_provisional
    assert len(server.calls) == calls


@pytest.mark.parametrize(
    ("model", "page_count", "warnings"),
    [
        ("mistral-ocr-latest", 9, []),
        ("mistral-ocr-2505", 8, []),
        ("mistral-ocr-2505", 9, ["annotation_hint_partial_document"]),
    ],
)
def test_the_annotation_lands_on_the_parse_result(read, server, model, page_count, warnings):
    given_values = annotation(document_type="invoice", document_type_confidence=0.9, **model_says(0.8))
    server.always(ocr_reply(["text"] * page_count, given_values))
    document = read(annotate=True, mistral_ocr_model=model)
    hint = document.pre_extracted
    assert (hint.document_type, hint.type_confidence, hint.values) == ("invoice", 0.9, FIELDS)
    assert (hint.confidences["amount"], document.warnings) == (0.8, warnings)
    assert server.calls[0].schema == strict_schema(annotation_shape())


@pytest.mark.parametrize("invalid", ["not json", annotation(document_type="poem"), None])
def test_an_invalid_annotation_is_dropped_and_the_text_kept(read, server, invalid):
    server.always(ocr_reply(["text"], invalid))
    document = read(annotate=True)
    assert (document.text, document.pre_extracted) == ("text", None)


@pytest.mark.parametrize(("confidence", "provider"), [(0.7, "mistral-annotation"), (0.69, "openai"), (None, "openai")])
def test_routing_is_skipped_at_point_seven(assistant_for, server, confidence, provider):
    document = parsed(pre_extracted=Annotation(document_type="invoice", type_confidence=confidence))
    routing = assistant_for().route(document, Routing(document_type="receipt", confidence=0.5))
    assert (routing.provider, len(server.calls)) == (provider, provider == "openai")


@pytest.mark.parametrize(("language", "title"), [("en", "Annotated"), ("de", "Asked"), (None, "Asked")])
def test_the_annotated_title_counts_only_in_the_right_language(assistant_for, server, language, title):
    server.always({"title": "Asked"})
    document = parsed(pre_extracted=Annotation(title="Annotated"), provider_language=language)
    assert assistant_for().summarize(document, AS_INVOICE, Summary()).title == title


def hinted(values, **confidences):
    rated = {name: one for name, one in (dict.fromkeys(values, 0.5) | confidences).items() if one is not None}
    return parsed(pre_extracted=Annotation(values=values, confidences=rated))


def test_an_annotation_that_covers_the_required_fields_spares_the_call(assistant_for, server):
    result = assistant_for().extract(hinted(REQUIRED), AS_INVOICE, Extraction())
    assert {name: result.fields[name].value for name in REQUIRED} == REQUIRED
    assert {result.fields[name].provenance for name in REQUIRED} == {"provider_annotation"}
    assert (result.provider, server.calls) == ("mistral-annotation", [])


@pytest.mark.parametrize(
    "document",
    [hinted(REQUIRED, amount=0.49), hinted(REQUIRED, amount=None), hinted({"amount": "240.00"})],
    ids=["low score", "no score", "the rules fill the gaps"],
)
def test_anything_less_does_not_spare_it(assistant_for, server, document):
    assistant_for().extract(document, AS_INVOICE, rules_found())
    assert server.steps == ["extraction"]


def test_the_seed_is_filtered_to_the_routed_type(assistant_for):
    result = assistant_for().extract(hinted(REQUIRED), Routing(document_type="contract", confidence=1), Extraction())
    assert set(result.fields) == {"issue_date", "correspondent_name"}


@given(st.text("|#*-\\![]() \n\tab1<r>&;"))
def test_any_markdown_gives_well_formed_lines(markdown):
    for line in place_markdown(markdown, (10, 10, 110, 60)):
        assert all(word.text and 9.9 < word.box[0] <= word.box[2] < 110.1 for word in line.words)
