// Resolves to the seconds from the next click or Enter until the page shows the words, its script
// has finished and its charts are drawn. Playwright's own waits look only twice a second.
(words) => {
  window.clicked = new Promise((resolve, reject) => {
    setTimeout(reject, 60_000, new Error("The page did not finish."));
    let started;
    const events = new AbortController();
    const start = (event) => {
      if (event.type === "keydown" && event.key !== "Enter") return;
      events.abort();
      started = performance.now();
      look();
    };
    let hasRun = false;
    const app = document.querySelector("[data-test-script-state]");
    const states = new MutationObserver(() => (hasRun = true));
    states.observe(app, { attributeFilter: ["data-test-script-state"] });
    const look = () => {
      const isIdle = document.querySelector('[data-test-script-state="notRunning"]');
      const main = document.querySelector('[data-testid="stMain"]');
      const undrawn = '[data-testid="stPlotlyChart"]:not(:has(.main-svg)), [data-testid="stSkeleton"]';
      if (hasRun && isIdle && main.textContent.includes(words) && !main.querySelector(undrawn)) {
        requestAnimationFrame(() => resolve((performance.now() - started) / 1000));
      } else setTimeout(look, 10);
    };
    for (const type of ["pointerdown", "keydown"]) {
      addEventListener(type, start, { capture: true, signal: events.signal });
    }
  });
}
