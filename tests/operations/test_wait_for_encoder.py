"""A document that needs an encoder waits for it, and nothing else does."""

from pathlib import Path

from huggingface_hub.constants import HF_HUB_CACHE

from claudette.documents.models import Analysis
from claudette.leases.models import PARKED, Worker
from memnet.encoders import ENGLISH, FILES, MULTILINGUAL, encoder_folder
from tests.operations.deployments import Single, short_contract, until
from tests.support.hub import Hub

GERMAN = (
    "Nutzungsbedingungen\n\nWir können Ihr Konto jederzeit ohne Angabe von Gründen kündigen oder sperren."
)


def test_english_goes_on_while_the_other_encoder_downloads(tmp_path):
    for folder in map(encoder_folder, (ENGLISH, MULTILINGUAL)):
        (copy := tmp_path / folder.relative_to(Path(HF_HUB_CACHE))).mkdir(parents=True)
        for file in FILES:
            (copy / file).symlink_to(folder / file)
    missing = copy / "tokenizer.json"
    published = {missing.name: missing.read_bytes()}
    missing.unlink()

    with Hub(published) as hub, Single(HF_ENDPOINT=hub.address, HF_HUB_CACHE=str(tmp_path)) as site:
        hub.go_on.clear()
        texts = [short_contract(1), GERMAN, short_contract(2), GERMAN + " Sofort.", short_contract(3)]
        batch = site.api.post("/batches", json={"documents": [{"text": text} for text in texts]})
        batch.raise_for_status()
        until(lambda: site.count("documents_analysis WHERE outcome = 'analyzed'") == 3)
        until(lambda: site.count("leases_worker WHERE notice LIKE '% 5 of 9 MB.'"))
        assert site.api.post("/analyze", json={"text": short_contract(4)}).json()["status"] == "analyzed"
        assert site.api.get(f"{site.url}/healthz").is_success
        assert site.count("documents_analysis WHERE state = 'queued' AND attempts = 0") == 2

        hub.go_on.set()
        until(lambda: not site.count("documents_analysis WHERE outcome = ''"))
        assert site.count("documents_analysis WHERE outcome != 'failed' AND attempts = 1") == 6


def test_the_page_of_a_waiting_document_shows_the_download(expert, workspace):
    notice = "A model is downloading, which happens only once: 5 of 480 MB."
    Worker.objects.create(name="here:1", queue="analysis", notice=notice)
    page = expert.post("/", {"text": GERMAN}, follow=True)
    Analysis.objects.update(due_at=PARKED)
    assert notice in expert.get(page.request["PATH_INFO"]).text
