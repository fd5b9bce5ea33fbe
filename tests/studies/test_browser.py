import pytest

from tests.studies.conftest import GOOD, SIDES, names_in, replies, unzipped
from tests.support.browser import CHROMIUM, chromium, open_page, serving, wait_for
from tests.support.workspace import chat

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

QUESTION = "Where is parcel 0? I am at nora.quist@example.com"


class Evaluator:
    """A person in a browser of their own. Keeps everything that reaches it."""

    def __init__(self, browser, url, name):
        self.page, self.frames, self.responses = open_page(browser, url), [], []
        self.page.on(
            "websocket", lambda ws: ws.on("framereceived", lambda f: self.frames.append(f))
        )
        self.page.on("response", lambda response: self.responses.append(response))
        self.page.goto("/studies")
        self.press("Take part")
        self.page.get_by_label("Your name").fill(name)
        self.page.keyboard.press("Enter")
        self.choose("Which is better?", "A")
        wait_for(self.page, "Look again.")
        self.press("Start")

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def choose(self, group, option):
        self.page.locator(f'[aria-label="{group}"] button', has_text=option).first.click()

    def score(self):
        """Return the labels of the good response and the poor one."""
        wait_for(self.page, "Score A.")
        text = self.page.get_by_test_id("stMain").inner_text()
        good, poor = "AB" if text.index(GOOD) < text.index("Response B") else "BA"
        for label, score in ((good, 5), (poor, 2)):
            buttons = self.page.locator(f'[aria-label^="{label}: "] button:nth-of-type({score})')
            buttons.nth(7).wait_for()
            buttons.evaluate_all("all => all.forEach(button => button.click())")
        return good, poor

    def conclude(self, better, reason):
        self.choose("Which is better?", better)
        self.choose("How sure are you?", "High")
        self.page.get_by_label("Why? Point to the evidence.").fill(reason)
        self.page.get_by_text("Score A.").click()

    def hand_in(self):
        self.press("Finish")
        self.page.get_by_text("I used only the supplied facts").click()
        self.press("Hand in")
        wait_for(self.page, "Your work is handed in")
        self.choose("Part", "Checklist")
        wait_for(self.page, "Before it can close")

    def received(self):
        with self.page.expect_download() as download:
            self.press("Download the blinded workbook")
        # The scripts and fonts under /static are Streamlit's own, the same for every app.
        bodies = [
            r.body()
            for r in self.responses
            if r.request.resource_type in ("document", "xhr", "fetch")
            and "/static/" not in r.url
            and "/media/" not in r.url
            and r.ok
        ]
        return "".join(
            [
                *(data.decode(errors="replace") for data in [*self.frames, *bodies]),
                *(response.url for response in self.responses if "/static/" not in response.url),
                *unzipped(download.value.path().read_bytes()).values(),
                self.page.url,
            ]
        )


@pytest.mark.thorough
def test_two_people_take_a_study_to_its_decision_and_are_sent_no_models_name(workspace):
    workspace.load(
        [
            chat("source", QUESTION, GOOD, model=SIDES[1]),
            chat("other", "Where is my lamp?", "Sent.", "Get me a human!", "Yes.", model=SIDES[1]),
        ]
    )
    with serving("dashboard", "--project", workspace.folder) as url, chromium() as browser:
        owner = open_page(browser, url)
        owner.goto(f"/studies?new=1&by=model&a={SIDES[0]}&b={SIDES[1]}")
        owner.locator("input[type=file]").set_input_files(replies(workspace, 2))
        wait_for(owner, "replies.csv")
        owner.get_by_role("button", name="Freeze the design").click()
        wait_for(owner, "Give your name to begin")
        assert owner.url.endswith("/studies?study=study-1")

        ada = Evaluator(browser, url, "Ada")
        ada.press("Next")
        wait_for(ada.page, "A case cannot be skipped")
        good, poor = ada.score()
        ada.page.get_by_text(f"{poor} has a critical error").click()
        for quote in ("never said", "lost for ever"):
            ada.page.get_by_label(f"The words from {poor}").fill(quote)
            ada.page.keyboard.press("Enter")
            wait_for(ada.page, "do not occur" if quote == "never said" else "Score A.")
        # By typing: a click can scroll the page, and scrolling closes the list.
        (broken := ada.page.get_by_role("combobox")).click()
        broken.press_sequentially("F1.", delay=30)
        ada.page.get_by_role("option", name="F1.").click()
        ada.conclude(good, "Narwhal: it fits F1.")
        ada.press("Next")
        wait_for(ada.page, "Case 2.")
        ada.conclude(ada.score()[0], "It fits F1.")
        ada.hand_in()

        bo = Evaluator(browser, url, "Bo")
        wait_for(bo.page, "Case 1. You have 1 to go.")
        bo.conclude(bo.score()[1], "It is shorter.")
        bo.hand_in()

        sent_to_ada, sent_to_bo = ada.received(), bo.received()
        assert GOOD in sent_to_ada and GOOD in sent_to_bo
        assert names_in(sent_to_ada + sent_to_bo) == []
        assert "Narwhal" not in sent_to_bo and "nora.quist" not in sent_to_bo

        bo.frames.clear()
        bo.page.get_by_role("link", name="Conversations").click()
        wait_for(bo.page, "Where is my lamp?")
        bo.page.get_by_placeholder("Search").fill("parcel 0")
        bo.page.keyboard.press("Enter")
        wait_for(bo.page, "No conversations match")
        bo.page.goto("/conversations?id=source")
        wait_for(bo.page, "held back until a blind study closes")
        assert not any(b"Where is parcel" in frame for frame in bo.frames)

        owner.get_by_role("radio", name="Checklist").click()
        owner.get_by_role("button", name="Close and reveal").click()
        wait_for(owner, "wombat-1 won 0, quokka-2 won 1 and 1 tied")
        wait_for(owner, "“lost for ever”")
        owner.get_by_label("Your name").fill("Cy")
        owner.keyboard.press("Enter")
        owner.get_by_test_id("stSidebar").get_by_label("Your name").wait_for()
        owner.get_by_test_id("stRadio").get_by_text(SIDES[1]).click()
        owner.get_by_label("Why", exact=True).fill("No critical error.")
        owner.get_by_role("button", name="Record the decision").click()
        wait_for(owner, "Cy decided for quokka-2")
        owner.get_by_role("tab", name="In production").click()
        wait_for(owner, "50.0% (too few to tell), n = 2")
        with owner.expect_download() as download:
            owner.get_by_role("button", name="Export the whole record").click()
        assert "It is shorter." in unzipped(download.value.path().read_bytes())["report.html"]
    assert workspace.json("study", "show", "study-1")["result"]["timed_evaluations"] == 3
