import pytest

from claudette.reading.references import sections_named


@pytest.mark.parametrize(
    ("language", "text", "numbers"),
    [
        ("en", "Subject to sections 2 to 5 and 7.1, we pay.", "2 3 4 5 7.1"),
        ("en", "Sections 5 (Fees), 6(a) and 9.1-9.3 of these Terms survive.", "5 6 9.1 9.2 9.3"),
        ("en", "EXCEPT AS IN SECTION 12 WE ARE NOT LIABLE.", "12"),
        ("en", "See clause 4 of the Terms of Service and Article 6(1) GDPR.", "4"),
        ("en", "Section 2 of the Seller Terms applies.", ""),
        ("en", "You waive Civil Code Section 1542 and 17 U.S.C. § 512.", ""),
        ("en", "Section 3 and section 4 of the Consumer Rights Act apply.", ""),
        ("de", "Die §§ 3–5 und Ziffer 7.2 dieser AGB bleiben unberührt.", "3 4 5 7.2"),
        ("de", "Es gilt § 8 Abs. 2 und 3.", "8"),
        ("de", "Es gelten § 312 BGB, § 312g Abs. 2 Nr. 1 BGB und § 1 des Produkthaftungsgesetzes.", ""),
        (
            "it",
            "Salvo gli articoli 4 e 6 delle presenti Condizioni e l'art. 33 del Codice del Consumo.",
            "4 6",
        ),
        ("pl", "Z zastrzeżeniem § 5 ust. 2 Regulaminu oraz art. 27 ustawy o prawach konsumenta.", "5"),
        ("fr", "Sous réserve de l’article 2, les articles 4 à 6 des CGV s'appliquent.", "2 4 5 6"),
        ("fr", "Selon l'article L. 221-18, l'article 1231-1 et l'article 6 de la loi du 21 juin.", ""),
        ("es", "Salvo las cláusulas 3 y 8 de estas Condiciones y el artículo 21 de la Ley 34/2002.", "3 8"),
        ("nl", "De artikelen 2 tot en met 4 gelden, net als artikel 6:230 BW en artikel 7 lid 2.", "2 3 4 7"),
        ("pt", "Nos termos da cláusula 5.ª e não do artigo 10.º, n.º 1, do Decreto-Lei 24/2014.", "5"),
    ],
)
def test_only_this_contracts_sections_are_named(language, text, numbers):
    assert sections_named(text, language) == numbers.split()
