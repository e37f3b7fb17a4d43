import pytest

from docmind_assets.answering.judge import claims
from docmind_assets.answering.judge.claims import Judge, split_claims
from docmind_assets.answering.judge.passages import Passage
from docmind_assets.answering.judge.response import judge_statement
from docmind_assets.answering.judge.sources import document_source
from docmind_assets.errors import InvalidValueError
from docmind_assets.model.answers import Citation, JudgedClaim, JudgeVerdict, RetrievedSection, Statement
from docmind_assets.settings import load_settings

RENT = (
    "The Tenant shall pay rent of £1,250 per month in advance. The Tenant shall pay a deposit of £1,440, "
    "which the Landlord shall return within 10 working days after the tenancy ends."
)
ENTRY = "The Landlord may, on 24 hours' notice, enter the flat. The Tenant shall not keep pets in the flat."
TERM = "The tenancy begins on 1st September 2024 for a fixed term of twelve months."
INVOICE = "Invoice date: 14 March 2025\nDue date: 13 April 2025\nSubtotal  £90.00\nVAT 20%  £18.00\nTotal  £108.00"
MIETE = "Der Mieter zahlt dem Vermieter monatlich 950,00 EUR. Der Vermieter kann den Vertrag kündigen."
SOURCES = [RENT, ENTRY, TERM, INVOICE, MIETE]


@pytest.fixture
def judge_without_model(tmp_path):
    return Judge(load_settings(models_folder=tmp_path))


@pytest.fixture
def judge():
    if claims.load_model(None) is None:
        pytest.skip("the entailment model cannot be fetched")
    return Judge(load_settings())


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("The Tenant shall pay rent of £1,520 per month.", "£1,250"),
        ("The Tenant shall pay rent of €1,250 per month.", "not €1,250"),
        ("The Tenant shall pay rent of £1,250 a week.", "per month"),
        ("The tenancy begins on 1 September 2025.", "1st September 2024"),
        ("The tenancy is for a fixed term of twelve weeks.", "twelve months"),
        ("The invoice total is £90.00.", "£108.00"),
        ("The due date is 14 March 2025.", "13 April 2025"),
        ("The Tenant shall pay rent in arrears.", "in advance"),
        ("The Tenant shall keep pets in the flat.", "opposite"),
        ("The Landlord must enter the flat.", "does not require"),
        ("The Landlord may return the deposit.", "requires"),
        ("The Landlord shall pay rent of £1,250 per month.", "of Tenant"),
        ("The Lessee shall return the deposit after the tenancy ends.", "of Landlord"),
        ("Der Vermieter zahlt dem Mieter monatlich 950 Euro.", "of Mieter"),
        ("Der Vermieter muss den Vertrag kündigen.", "does not require"),
    ],
)
def test_the_rules_name_what_was_changed(judge_without_model, claim, reason):
    judged = judge_without_model.check(claim, SOURCES)
    assert judged.verdict == "contradicted"
    assert reason in judged.reason
    assert any(judged.quote in source for source in SOURCES)


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("The monthly rent is 1250 pounds.", "supported"),
        ("The lease runs for one year.", "supported"),
        ("Animals are not allowed in the flat.", "supported"),
        ("The rent is £1,250 a month and the fixed term is twelve months.", "supported"),
        ("The deposit is returned before the tenancy ends.", "contradicted"),
        ("The Tenant shall pay rent of £1,250 per month and insure the building.", "unsupported"),
    ],
)
def test_the_model_tells_paraphrase_from_invention(judge, claim, verdict):
    assert judge.check(claim, [RENT, ENTRY, TERM]).verdict == verdict


def test_a_claim_is_found_deep_in_a_long_passage(judge):
    filler = "The parties meet each spring to inspect the garden and its hedges. " * 200
    judged = judge.check("The lease runs for a fixed year.", [Passage(f"{filler}{TERM} {filler}", "lease.pdf", 4)])
    assert (judged.verdict, judged.quote, judged.document, judged.page) == ("supported", TERM, "lease.pdf", 4)


RECHNUNG = """Norvik GmbH
Hafenweg 12, 20457 Hamburg

Rechnung

Rechnungsnummer      Rechnungsdatum      Fällig am
2041                 14.03.2026          28.03.2026

Netto                100,00 €
USt. 19 %            19,00 €
Gesamtbetrag         119,00 €
"""


def test_a_form_is_judged_by_its_fields_wherever_their_labels_stand(judge, desk):
    desk.ingest({"r.txt": RECHNUNG})
    source = document_source(desk.archive, desk.id("r.txt"))
    expected = {
        "The invoice is due on 28 March 2026.": ("supported", "28.03.2026"),
        "The invoice is due on 14 March 2026.": ("contradicted", "28.03.2026"),
        "Die Rechnung ist am 14.03.2026 fällig.": ("contradicted", "28.03.2026"),
        "It costs 100 euros before tax.": ("supported", "100,00 €"),
        "The total is €191.": ("contradicted", "119,00 €"),
    }
    for claim, (verdict, printed) in expected.items():
        judged = judge.check(claim, *source)
        assert (judged.verdict, printed in judged.quote) == (verdict, True), claim


def test_a_quotation_needs_no_model(judge_without_model, caplog):
    assert judge_without_model.check(f"{TERM.upper()} (See Term, page 2)", SOURCES).verdict == "supported"
    assert not caplog.records


def test_a_quotation_cut_to_say_the_opposite_is_not_supported(judge_without_model):
    source = "Neither party may assign this agreement."
    assert judge_without_model.check("party may assign this agreement.", [source]).verdict == "contradicted"


def test_without_its_model_the_judge_says_so_once_and_goes_by_wording(judge_without_model, caplog):
    assert judge_without_model.check("The tenancy begins on 2024-09-01.", SOURCES).verdict == "supported"
    assert judge_without_model.check("The Tenant insures the building.", SOURCES).verdict == "unsupported"
    [warning] = caplog.records
    assert "hf download" in warning.getMessage()


def test_several_sentences_are_as_good_as_the_worst(judge_without_model):
    response = f"{TERM} (See 2. Term, page 1) The Landlord must enter the flat. (See Entry, page 2)"
    assert split_claims(response) == [TERM, "The Landlord must enter the flat."]
    assert judge_without_model.check(response, SOURCES).verdict == "contradicted"


@pytest.mark.parametrize("claim", ["", " ?! ", "word " * 2000])
def test_an_empty_or_endless_claim_is_refused(judge_without_model, claim):
    with pytest.raises(InvalidValueError):
        judge_without_model.check(claim, SOURCES)


@pytest.mark.parametrize(("page", "verdict"), [(1, "supported"), (2, "unsupported")])
def test_a_statement_is_judged_by_the_page_it_cites(judge_without_model, page, verdict):
    place = {"document": "lease.pdf", "document_id": "1"}
    statement = Statement(claim=TERM, text=TERM, citations=[Citation(**place, page=page, section="Term", quote=TERM)])
    sections = [RetrievedSection(**place, title="Term", page_num=1, content=TERM)]
    assert judge_statement(judge_without_model, statement, sections).verdict == verdict


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        (["supported"], (1.0, False, True)),
        (["supported", "unsupported"], (0.85, False, True)),
        (["supported", "contradicted"], (0.6, True, False)),
        (["unsupported"], (0.7, False, False)),
        ([], (0.0, False, False)),
    ],
)
def test_the_score_and_what_follows_from_it(verdicts, expected):
    verdict = JudgeVerdict.of([JudgedClaim(text="", verdict=one) for one in verdicts])
    assert (verdict.confidence_score, verdict.is_hallucinated, verdict.should_return) == expected
