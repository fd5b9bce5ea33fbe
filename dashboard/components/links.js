// A change of view is one step in the browser's history, and the URL alone says what to show.
// Streamlit reads the URL afresh on popstate; its own ways to move take several steps.
window.chatgaugeGo ??= (() => {
  const go = (address) => {
    history.pushState({}, "", address);
    dispatchEvent(new PopStateEvent("popstate"));
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  };
  document.addEventListener("click", (event) => {
    const link = event.target.closest?.("a.go");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(link.href);
  });
  return go;
})();
