// A change of view is one step in the browser's history, and the URL alone says what to show.
// Streamlit reads the URL afresh on popstate; its own ways to move take several steps.
window.chatgauge ??= (() => {
  const SAME_KEYS = { ArrowRight: "j", ArrowLeft: "k" };
  const USES_KEYS = "input, textarea, select, [role=dialog], [role=slider], [role=radiogroup]";
  const main = () => document.querySelector('[data-testid="stMain"]');

  function go(address) {
    const to = new URL(address, location.href);
    if (to.href === location.href) return;
    if (to.pathname !== location.pathname) main()?.scrollTo(0, 0);
    history.pushState({}, "", to);
    dispatchEvent(new PopStateEvent("popstate"));
  }

  // To the first of these that the page has, once it is drawn. Failing that, to the top.
  function scrollTo(selectors) {
    if (!document.querySelector('[data-test-script-state="notRunning"]')) {
      setTimeout(scrollTo, 30, selectors);
      return;
    }
    const target = selectors.map((one) => document.querySelector(one)).find(Boolean);
    const chat = document.querySelector(".st-key-transcript .chat");
    if (!target || chat) main()?.scrollTo(0, 0);
    if (!target) return chat?.scrollTo(0, 0);
    target.closest("details")?.setAttribute("open", "");
    if (!chat) return target.scrollIntoView({ block: "center" });
    const [inner, outer] = [target, chat].map((one) => one.getBoundingClientRect());
    chat.scrollBy(0, inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2);
    target.scrollIntoView({ block: "nearest" });
  }

  const isPlain = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
  function follow(link, event) {
    if (!link || !isPlain(event)) return;
    event.preventDefault();
    go(link.href);
  }
  document.addEventListener("click", (event) => follow(event.target.closest?.("a.go"), event));
  document.addEventListener("keydown", (event) => {
    if (!event.key || event.target.closest?.(USES_KEYS)) return;
    const key = CSS.escape(SAME_KEYS[event.key] ?? event.key.toLowerCase());
    follow(document.querySelector(`a.go.key-${key}`), event);
  });
  return { go, scrollTo };
})();
