from tests.support.workspace import chat


def test_a_one_word_tag_stays_readable_unless_its_name_or_shape_is_personal(workspace):
    kept = {"arm": "quokka-2", "experiment": "exp42", "flow": "onboardingV2", "team": "Orion"}
    personal = {"customer": "teklund88", "lead": "Tove Eklund", "reply": "ida@mailbox.example"}
    workspace.load([chat("c1", tags=kept | personal)])
    tags = workspace.exported("conversations")[0]["tags"]
    assert {name: value for name, value in tags.items() if not value.startswith("[")} == kept


def test_a_tools_name_stays_readable_in_a_judges_reason(workspace):
    workspace.load([chat("c1")])
    reason = "It promised a call to refund_charge"
    workspace.import_rows("verdicts", [("c1", "utility", 0, "other-judge", reason)])
    assert workspace.exported("ratings")[0]["reason"] == reason
