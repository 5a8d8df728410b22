"""Discord's limits on a message, which its OpenAPI description does not enforce."""


def check_limits(body):
    """Fail on a message that Discord would refuse, or that could ping more than one role."""
    assert len(body.get("content") or "") <= 2000
    total = 0
    for embed in body.get("embeds") or ():
        fields = embed.get("fields", [])
        assert len(fields) <= 25
        parts = [(embed.get("title", ""), 256), (embed.get("description", ""), 4096)]
        parts += [(embed.get("footer", {}).get("text", ""), 2048)]
        parts += [(f[key], most) for f in fields for key, most in (("name", 256), ("value", 1024))]
        assert all(len(text) <= most for text, most in parts)
        assert all(field["name"] and field["value"] for field in fields)
        total += sum(len(text) for text, _ in parts)
    assert total <= 6000
    rows = body.get("components") or ()
    items = [item for row in rows for item in row["components"]]
    ids = [item["custom_id"] for item in items if "custom_id" in item]
    assert len(rows) <= 5
    assert all(len(row["components"]) <= 5 for row in rows)
    assert len(set(ids)) == len(ids)
    assert all(len(id_) <= 100 for id_ in ids)
    assert all(len(item.get("label", "")) <= 80 for item in items)
    assert all(len(item.get("options", ())) <= 25 for item in items)
    assert all(len(file.get("description", "")) <= 1024 for file in body.get("attachments") or ())
    assert len(body.get("nonce", "")) <= 25
    mentions = body["allowed_mentions"]
    assert mentions["parse"] == []
    assert not mentions.get("users")
    assert len(mentions.get("roles", ())) <= 1
