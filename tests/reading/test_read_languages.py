import pytest

from claudette.reading import Source, extract
from claudette.reading.characters import GARBLED
from tests.reading.files import TERMS, as_text, reading_of, refusal

ENGLISH = as_text(TERMS).decode()
CLAUSES = {
    "en": "We may terminate this agreement at any time and without notice, and are not liable for damages.",
    "de": "Wir können diesen Vertrag jederzeit und ohne Gründe kündigen und haften nicht für Schäden.",
    "it": "Possiamo recedere dal presente contratto in qualsiasi momento e non rispondiamo di alcun danno.",
    "pl": "Możemy wypowiedzieć niniejszą umowę w każdej chwili i nie ponosimy odpowiedzialności za szkody.",
    "fr": "Nous pouvons résilier ce contrat à tout moment et ne sommes pas responsables des dommages.",
    "es": "Podemos rescindir este contrato en cualquier momento y no somos responsables de los daños.",
    "nl": "Wij kunnen deze overeenkomst op elk moment beëindigen en zijn niet aansprakelijk voor schade.",
    "pt": "Podemos rescindir este contrato a qualquer momento e não somos responsáveis por danos.",
}
SWEDISH = "Vi kan när som helst säga upp detta avtal utan att ange skäl och ansvarar inte för några skador. "


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize("language", CLAUSES)
def test_supported_languages(language, case):
    reading = reading_of(case(CLAUSES[language]))

    assert (reading.language, reading.notices) == (language, [])


@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_mixed_document_is_read_in_each_language(separator):
    reading = reading_of(separator.join(CLAUSES.values()))

    assert [segment.language for segment in reading.segments] == list(CLAUSES)


@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_stray_sentence_keeps_the_main_language_and_is_named(separator):
    reading = reading_of(separator.join([ENGLISH, CLAUSES["de"], CLAUSES["en"]]))

    assert {segment.language for segment in reading.segments} == {"en"}
    assert len(reading.notices) == 1
    assert "German, such as the one that begins “Wir können" in reading.notices[0]


def test_a_substantial_part_gets_its_own_language():
    part = [
        CLAUSES["fr"].replace("ce contrat", f"le contrat {kind}") for kind in ("annuel", "mensuel", "offert")
    ]
    reading = reading_of("\n\n".join([ENGLISH] * 5 + part))

    assert [segment.language for segment in reading.segments[-4:]] == ["en", "fr", "fr", "fr"]
    assert reading.notices == []


def test_short_lines_take_the_language_around_them():
    lines = ["Force majeure", "Acme GmbH, Unter den Linden 5, Berlin", "Pro rata, inter alia, bona fide."]
    reading = reading_of("\n\n".join([ENGLISH, *lines, ENGLISH]))

    assert {segment.language for segment in reading.segments} == {"en"}
    assert reading.notices == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (SWEDISH * 5, "Swedish"),
        ("Мы можем закрыть вашу учётную запись в любое время без уведомления.", "Russian"),
        ("当社は、いつでもアカウントを停止することができます。", "Japanese"),
    ],
)
def test_another_language_is_refused_by_name(text, name):
    error = refusal(text)

    assert (error.code, name in error.message) == ("unsupported_language", True)
    assert extract(Source("terms.txt", text.encode())).text == text.strip()


def test_a_passage_in_another_language_gets_a_notice():
    (notice,) = reading_of(f"{ENGLISH}\n\n{SWEDISH * 3}").notices

    assert "Swedish" in notice
    assert "Vi kan när" in notice


@pytest.mark.parametrize("separator", ["\n\n", " "])
def test_a_single_sentence_in_another_language_gets_a_notice(separator):
    (notice,) = reading_of(separator.join([ENGLISH, CLAUSES["en"], SWEDISH, CLAUSES["en"]])).notices

    assert "Swedish" in notice
    assert "Vi kan när" in notice


def test_a_foreign_law_named_within_a_sentence_gets_no_notice():
    naming = (
        "If you live in Spain, we follow the law on electronic commerce (la ley de servicios de la sociedad "
        "de la información y de comercio electrónico), and you may complain to us in writing at any time."
    )

    assert reading_of(f"{ENGLISH}\n\n{naming}").notices == []


@pytest.mark.parametrize("language", ["de", "pl"])
def test_text_once_opened_in_the_wrong_encoding_never_passes_as_read(language):
    text = "\n\n".join([CLAUSES[language]] * 20)

    assert GARBLED in reading_of(text.encode().decode("latin-1")).notices


def test_a_few_garbled_signs_do_not_spoil_a_contract():
    assert reading_of("\n\n".join([ENGLISH] * 10) + "\n\nÂ© AcmeÂ® and Acmeâ„¢ are ours.").notices == []
