import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from claudette.api.keys import create_key
from claudette.api.models import Scope

TERMS = (
    "Terms of Service\n\nBy using the service you agree to these terms.\n\n"
    "We may terminate your account at any time, for any reason and without notice.\n\n"
    "We are not liable for any damages arising from your use of the service.\n"
)


class ApiClient(Client):
    """Has a key, and puts /api/v1 before each path."""

    def __init__(self, workspace, scopes=Scope.values):
        self.key = create_key(workspace, "Tests", scopes, "tests")
        super().__init__(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {self.key}"})

    def generic(self, method, path, *arguments, **options):
        return super().generic(method, "/api/v1" + path.removeprefix("/api/v1"), *arguments, **options)

    def send(self, path, body=None, method="POST", **headers):
        return self.generic(method, path, json.dumps(body or {}), "application/json", headers=headers)

    def start(self, *documents):
        """The address of a new batch."""
        response = self.send("/batches", {"documents": documents})
        assert response.status_code == 202, response.content
        return response["Location"]

    def results(self, batch):
        return [json.loads(line) for line in self.get(f"{batch}/results").getvalue().splitlines()]


def texts(count):
    return [{"custom_id": f"c{number}", "text": TERMS} for number in range(count)]


def upload(name, data):
    return SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)


def zipped(files, method=ZIP_DEFLATED):
    with ZipFile(buffer := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def problem(response):
    """The status and code of a well-formed problem."""
    body = response.json()
    assert response["Content-Type"] == "application/problem+json"
    assert body["status"] == response.status_code and body["title"] and body["detail"]
    return body["status"], body["code"]


def counts(batch):
    assert sum(batch["counts"].values()) == batch["total"]
    return {stage: count for stage, count in batch["counts"].items() if count}
