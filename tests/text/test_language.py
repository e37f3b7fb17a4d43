import pytest

from docmind_assets.text.language import detect_language
from docmind_assets.text.phrase_index import fold_words


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Please pay the amount by the end of May.", "en"),
        ("NASI LEMAK 4.50 TEH TARIK 2.00 TOTAL 6.50 CASH 10.00 CHANGE 3.50", "en"),
        ("Cloud Storage Team Plan, Summe 12,00 inkl. MwSt", "de"),
        ("Merci de régler cette facture avant le 3 mai.", "fr"),
        ("Wij hebben het bedrag van uw factuur ontvangen.", "nl"),
        ("El importe de la factura se cargará en su cuenta.", "es"),
        ("Il pagamento della fattura non è ancora arrivato.", "it"),
        ("Tack för att du betalar beloppet och moms till oss.", "sv"),
        ("Счёт на оплату 2041", None),
        ("12.50 3 x 4", None),
        ("", None),
    ],
)
def test_language(text, language):
    assert detect_language(fold_words(text)) == language
