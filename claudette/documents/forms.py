import re
from collections.abc import Iterator
from importlib.resources import files
from textwrap import shorten
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.core.validators import URLValidator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from claudette.analysis.report import Failure
from claudette.documents.submitting import Submission
from claudette.reading.languages import ANY
from claudette.reading.limits import BYTES

SAMPLE_NAME = "Plumwhistle Terms of Service (sample).md"


def address_field(**options: Any) -> forms.URLField:
    on_the_web = [URLValidator(["http", "https"])]
    return forms.URLField(
        required=False, max_length=2000, assume_scheme="https", validators=on_the_web, **options
    )


class UploadForm(forms.Form):
    """Files, pasted text, an address and the sample. Whatever is filled in is analysed."""

    text = forms.CharField(required=False, strip=False)
    url = address_field()
    sample = forms.BooleanField(required=False)

    def clean(self) -> dict[str, Any]:
        if not self.errors and not self.count():
            raise forms.ValidationError(_("Choose a file, paste some text or give a web address."))
        return self.cleaned_data

    def count(self) -> int:
        return len(self.files.getlist("files")) + len(self._typed())

    def submissions(self) -> Iterator[Submission]:
        yield from map(_from_file, self.files.getlist("files"))
        yield from self._typed()

    def _typed(self) -> list[Submission]:
        text, url = self.cleaned_data["text"], self.cleaned_data["url"]
        typed = [Submission(url, url=url)] if url else []
        if text.strip():
            typed.append(Submission(_name_of_pasted(text), text.encode()))
        if self.cleaned_data["sample"]:
            typed.append(Submission(SAMPLE_NAME, (files(__package__) / "sample.md").read_bytes()))
        return typed


def _name_of_pasted(text: str) -> str:
    """Its title: the first short line that speaks of terms. A web page's menu often comes before it."""
    lines = [line.strip("#*=- \t") for line in text.strip()[:3_000].splitlines()]
    telling = re.compile(f"{ANY.subjects['terms']}|\\w (?:{ANY.legal_paths})")
    titles = [line for line in lines if len(line) <= 70 and telling.search(line.lower())]
    wordy = [line for line in lines if len(re.findall(r"[^\W\d_]{2,}", line)) >= 5]
    name = next(iter(titles + wordy or sorted(lines, key=len, reverse=True)), "")
    return shorten(name, 70, placeholder="…").lstrip("…") or gettext("Pasted text")


def _from_file(file: UploadedFile) -> Submission:
    if (file.size or 0) > BYTES.most:
        refusal = BYTES.error()
        return Submission(file.name or "", failure=Failure(refusal.code, refusal.message))
    return Submission(file.name or "", file.read())
