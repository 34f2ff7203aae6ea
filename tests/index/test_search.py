import pytest


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("webhooks", "D1"), ("webhoks", "D1"), ("wehbook retry", "D1"), ("webh", "D1"), ("d1", "D1"),
        ("retry nonsense", "D1"), ("migratoins", "D2"), ("SchemaVersion", "D2"), ("回调", "D3"), ("付", "D3"),
        ("アップロード", "D4"),
    ],
)  # fmt: skip
def test_search_finds_every_status_and_forgives_typos(project, text, wanted):
    project.add("D1", "Retry webhooks from a queue")
    project.add("D2", "Migrations bump the schema version", status="archived")
    project.add("D3", "支付回调失败后重试", status="draft")
    project.add("D4", "画像はアップロード時に縮小する")
    assert [item["id"] for item in project.forge.search(text)["items"]] == [wanted]
