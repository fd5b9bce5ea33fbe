import re

from dashboard.components.transcript import chat
from pipeline.model.search import Query

HOSTILE = """\
# <img src=/leak onerror=alert(1)> ![x](/leak) [y](javascript:alert(1)) <http://127.0.0.1/leak>

[y]: /leak
<style>@import "/leak";</style> &lt;b&gt; **<script>alert(1)</script>**

```"><img src=/leak>
</code></pre><iframe src=/leak>
```

| <svg onload=alert(1)> | `<a href=/leak>` |
|---|---|
"""


def reply(text, role="assistant", query=""):
    return chat([{"role": role, "content": text}], query=Query(query))


def test_a_reply_keeps_its_lists_emphasis_tables_and_code():
    html = reply(
        "1. **Ask** [NAME_1]\n2. Run `a_b`\n\n|x|y|\n|-|-|\n|1|2|\n\n```\n  if a < b:\n```"
    )
    for part in ("<ol>", "<strong>Ask", '"masked">[NAME_1]', "<code>a_b", "<td>2", "  if a &lt; b"):
        assert part in html


def test_a_users_asterisks_stay_as_typed():
    assert "2*3*4" in reply("2*3*4", "user")


def test_hostile_text_makes_no_element_that_links_loads_or_runs():
    harmless = "div|span|p|br|b|strong|mark|pre|code|table|thead|tr|th|details|summary"
    for role in ("user", "assistant", "tool", "system"):
        html = reply(HOSTILE, role, query="img leak lt")
        assert "<" not in re.sub(rf'</?({harmless})( class="[\w ]*")?>', "", html)
        assert "javascript:alert(1)" in html
