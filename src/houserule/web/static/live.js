// Keep a screen up to date. Every event holds the whole screen, so reconnecting is all that catching up takes.
const RETRY_MS = 1000;
const SILENCE_MS = 25000;

export function follow(feed, notice, draw, heard) {
  let source;
  let timer;

  function expectWithin(ms) {
    clearTimeout(timer);
    timer = setTimeout(connect, ms);
  }

  function connect() {
    source?.close();
    clearTimeout(timer);
    // A browser allows six connections to a server, so tabs in the background give theirs up.
    if (document.hidden) return;
    source = new EventSource(document.body.dataset.root + feed);
    expectWithin(SILENCE_MS);
    source.addEventListener("ping", () => {
      expectWithin(SILENCE_MS);
      heard();
    });
    source.addEventListener("change", ({ data }) => {
      expectWithin(SILENCE_MS);
      notice.textContent = "";
      draw(data);
      heard();
    });
    source.addEventListener("ended", ({ data }) => {
      source.close();
      notice.textContent = data;
      expectWithin(SILENCE_MS);
    });
    source.addEventListener("error", () => {
      const refused = source.readyState === EventSource.CLOSED;
      source.close();
      notice.textContent = refused ? "This link no longer opens the table; ask the GM for a new one." : "Reconnecting…";
      expectWithin(refused ? SILENCE_MS : RETRY_MS);
    });
  }

  document.addEventListener("visibilitychange", connect);
  addEventListener("online", connect);
  connect();
}
