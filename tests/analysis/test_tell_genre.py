import pytest

from claudette.analysis import Analyzer
from claudette.analysis.genre import NOT_TERMS, PRIVACY_POLICY

POLICY = (
    "We collect your name, e-mail address and location when you sign up. We use this data to personalise "
    "advertising. You have the right to access and erase your data. We keep server logs for 90 days."
)


@pytest.mark.parametrize(
    ("text", "notices"),
    [
        ("Page not found. The link may be broken. Go back to the home page.", [NOT_TERMS]),
        ("Sign in to continue. Forgot your password? Create an account.", [NOT_TERMS]),
        ("We are down for maintenance and will be back shortly. Thanks for your patience.", [NOT_TERMS]),
        (
            "Sorry, this content is not available in your region. We are working to bring it to you.",
            [NOT_TERMS],
        ),
        ("Cette page est introuvable. Le lien est peut-être erroné. Retour à l'accueil.", [NOT_TERMS]),
        (POLICY, [PRIVACY_POLICY]),
        ("We may close your account at any time.", []),
        ("By using the site you consent to our sharing your data with advertisers.", []),
        ("Refunds are issued within 14 days.", []),
        ("You must be 18 to use the service.", []),
        ("Wir können Ihr Konto jederzeit kündigen.", []),
    ],
)
def test_what_is_not_terms_never_looks_fair_and_one_typed_clause_works(text, notices):
    analyzer = Analyzer()
    report = analyzer.analyze_text(text)
    assert (report.notices, report.status) == (notices, "partial" if notices else "analyzed")
    assert analyzer.reanalyze(report) == report
