from tests.support.workspace import chat


def test_coming_back_within_a_week_is_seen_though_the_return_arrives_later(workspace):
    workspace.configure("[intents.parcel]\n[intents.password]")
    parcel, password = ("Where is my parcel?", "Soon."), ("I lost my password", "Reset it.")
    workspace.load(
        [
            chat("same", *parcel, user_id="u1", day="2026-02-27"),
            chat("different", *parcel, user_id="u2", day="2026-02-27"),
            chat("too late", *parcel, user_id="u3", day="2026-02-20"),
            chat("unknown", *parcel, day="2026-02-27"),
        ]
    )
    returns = {"u1": parcel, "u2": password, "u3": parcel}
    workspace.load(chat(u, *texts, user_id=u, day="2026-03-05") for u, texts in returns.items())

    facts = workspace.facts()
    first_visits = ["same", "different", "too late", "unknown"]
    assert [facts[id_]["came_back"] for id_ in first_visits] == [True, True, False, None]
    assert [id_ for id_ in facts if facts[id_]["flagged"]] == ["same"]


def test_the_rate_leaves_out_the_week_in_which_users_may_yet_come_back(workspace):
    days = ["2026-03-01", "2026-03-06", "2026-03-11"]
    workspace.load(chat(f"{n}{day}", user_id=f"u{n}", day=day) for n in range(5) for day in days)
    rate = next(
        m for m in workspace.json("report", "summary")["metrics"] if m["metric"] == "came_back"
    )
    assert (rate["n"], rate["mean"]) == (5, 1)
