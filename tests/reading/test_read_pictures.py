import re
import subprocess
from pathlib import Path

import pytest
from PIL import Image, ImageChops

from claudette.reading import limits
from tests.reading.files import clauses, needs_tesseract, picture_of, reading_of, refusal, saved

pytestmark = needs_tesseract

CLAUSES = [
    "We may terminate your account at any time and for any reason, without telling you first.",
    "We are not liable for any damages that you suffer as a result of using the service.",
]
TEXT = "\n\n".join(CLAUSES)
POLISH = "Usługodawca może wypowiedzieć umowę w każdej chwili i nie ponosi odpowiedzialności za żadne szkody."
FRENCH = "Nous pouvons résilier le présent contrat à tout moment, sans préavis, et sans être tenus de payer."


def photo():
    """Askew, in a shadow, and stored on its side as cameras do."""
    page = picture_of(TEXT, size=40).rotate(1.5, Image.Resampling.BICUBIC, fillcolor="white")
    shadow = Image.linear_gradient("L").point(lambda shade: 250 - shade // 2).rotate(90).resize(page.size)
    tags = Image.Exif()
    tags[0x0112] = 6
    return saved(ImageChops.multiply(page, shadow.convert("RGB")).rotate(90, expand=True), "JPEG", exif=tags)


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(picture_of(TEXT, size=14)),
        lambda: saved(picture_of(TEXT, "#202124", "#e8eaed"), "WEBP"),
        lambda: saved(picture_of(CLAUSES[0]), "TIFF", save_all=True, append_images=[picture_of(CLAUSES[1])]),
        photo,
    ],
    ids=["screenshot", "dark screenshot", "fax", "photo"],
)
def test_a_picture_of_terms_is_read(make):
    reading = reading_of(make())

    assert (clauses(reading), reading.notices) == (CLAUSES, [])
    assert "OCR" in reading.remarks[0]


@pytest.fixture
def models():
    listing = subprocess.run(["tesseract", "--list-langs"], capture_output=True, text=True, check=True).stdout
    return Path(re.search('"(.*)"', listing)[1])


@pytest.mark.parametrize(("text", "model"), [(POLISH, "pol"), (FRENCH, "fra")])
def test_each_language_is_read_with_its_own_model(text, model, models):
    if not (models / f"{model}.traineddata").exists():
        pytest.skip("The model is not installed")

    assert reading_of(saved(picture_of(text))).text == text


def test_a_missing_model_is_named(models, monkeypatch, tmp_path):
    for name in ("eng.traineddata", "configs"):
        (tmp_path / name).symlink_to(models / name)
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))

    assert (
        "in Polish, and Tesseract lacks the model for it (pol)"
        in reading_of(saved(picture_of(POLISH))).notices[0]
    )


def test_pictures_that_cannot_be_read_say_why(monkeypatch):
    assert refusal(saved(picture_of(""))).code == "empty"
    assert refusal(saved(picture_of(TEXT))[:900]).code == "damaged"
    monkeypatch.setenv("PATH", "")
    assert "Tesseract" in refusal(saved(picture_of(TEXT))).message
    monkeypatch.setattr(limits.PIXELS, "most", 100)
    assert "pixels" in refusal(saved(picture_of(TEXT))).message
