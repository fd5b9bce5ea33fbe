from streamlit.testing.v1 import AppTest

from tests.harness.conftest import truthful, variants

IMAGE = "![x](x.png)<img src=x.png>"


def _page():
    from dashboard.data import current_data
    from dashboard.views import harness
    from pipeline.model.filters import Filters

    harness.render(current_data(), Filters())


def shown(workspace, monkeypatch):
    monkeypatch.setenv("CHATGAUGE_PROJECT", str(workspace.folder))
    page = AppTest.from_function(_page, default_timeout=60).run()
    assert not page.exception
    return page


def test_without_a_goldset_the_page_says_how_to_make_one(workspace, monkeypatch):
    assert "freeze the labels" in shown(workspace, monkeypatch).get("html")[0].proto.body


def test_the_page_follows_a_run_and_keeps_its_text_inert(gold, judge_server, monkeypatch):
    assert shown(gold, monkeypatch).radio[0].label == "Test"
    judge_server.respond = lambda r: r.scored() if r.body["model"] == "kind" else truthful(r)
    path = variants(gold, f'[variants."{IMAGE}"]\n[variants.b]\nmodel = "kind"')
    gold.do("harness", "run", "gold", path, "--call-limit", 0)
    assert "pending" in shown(gold, monkeypatch).warning[0].value

    gold.do("harness", "run", "gold", path)
    page = shown(gold, monkeypatch)
    markup = "".join(element.proto.body for element in page.get("html"))
    assert not page.warning
    assert all(text in markup for text in ("walrus plan", "Why accurate.", "narwhal", "&lt;img"))
    assert "<img" not in markup
    assert not any("![x]" in e.value for e in [*page.subheader, *page.markdown, *page.caption])
