from tests.api.clients import problem
from tests.support.factories import make_document, make_report


def test_versions_are_filed_and_compared(api, workspace):
    old, new = (make_document(workspace, make_report([f"We give {days} days' notice."])) for days in (30, 3))
    service = api.send("/services", {"name": "Acme"}).json()
    versions = f"/services/{service['id']}/versions"
    assert api.send(versions, {"document": str(old.pk), "date": "2020-01-31"}).status_code == 201
    assert problem(api.send(versions, {"document": str(old.pk)})) == (409, "refused")
    assert [(each["document"], each["date"]) for each in api.get(versions).json()["items"]] == [
        (str(old.pk), "2020-01-31")
    ]
    assert len(api.get("/documents", {"service": service["id"]}).json()["items"]) == 1
    (change,) = api.get("/compare", {"old": old.pk, "new": new.pk}).json()["changes"]
    assert (change["kind"], change["new"]["text"]) == ("changed", "We give 3 days' notice.")


def test_a_service_is_watched_from_when_it_has_an_address(api, workspace, receiver):
    address = f"/services/{api.send('/services', {'name': 'Acme'}).json()['id']}"
    assert problem(api.send("/services", {"name": "ACME"})) == problem(api.post(f"{address}/check"))
    watched = api.send(address, {"name": "Acme", "url": receiver.url, "check_every_days": 7}, "PUT").json()
    assert watched["check_every_days"] == 7 and workspace.services.get().checks.count() == 1
    assert api.delete(address).status_code == 204 and not workspace.services.exists()
