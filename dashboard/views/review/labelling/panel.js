// The labelling panel. It moves on at the key press, and resends each step until the server has
// counted it, so fast typing neither waits nor loses a label. All HTML in `data` is escaped.

const HOLD_CLICK_MS = 5000;

class Panel {
  outbox = [];
  notes = new Map(); // so that undo brings a note back
  typed = "";

  constructor(root, data) {
    this.root = root;
    this.sent = data.handled;
    this.chat = root.querySelector(".labelling-chat");
    this.note = root.querySelector("textarea");
    this.note.maxLength = data.longestNote;
    this.note.onfocus = this.note.onblur = () => this.drawStatus();
  }

  update(data, send) {
    Object.assign(this, { data, send });
    this.outbox = this.outbox.filter((step) => step.number > data.handled);
    if (!this.outbox.length || data.error) this.releaseClick();
    this.draw();
  }

  // The first question that no unsaved step has dealt with. What follows an undo is not yet known.
  get question() {
    if (this.outbox.some((step) => step.kind === "undo")) return undefined;
    const settles = (step, q) => step.id === q.id && (step.kind === "skip" || step.metric === q.metric);
    return this.data.questions.find((q) => !this.outbox.some((step) => settles(step, q)));
  }

  draw() {
    const { data, question, outbox } = this;
    if (question || !outbox.length) this.show(question);
    this.root.classList.toggle("waiting", !question && outbox.length > 0);
    this.drawStatus();
    this.part("revealed").innerHTML = data.revealed;
    this.button("s").disabled = !question;
    this.button("u").disabled = !data.canUndo && !outbox.length;
    this.button("j").disabled = !data.canLook && !outbox.length;
    this.button("retry").hidden = !data.error;
  }

  drawStatus() {
    const { error, status } = this.data;
    this.part("status").textContent = error || this.hint() || (this.outbox.length ? "Saving…" : status);
    this.part("status").classList.toggle("failed", Boolean(error));
  }

  show(question) {
    const key = JSON.stringify([question?.id, question?.metric]);
    if (key === this.shown?.key) return;
    if (!this.shown || question?.id !== this.shown.id) {
      this.chat.innerHTML = question ? this.data.chats[question.id] : this.data.empty;
      this.chat.scrollTop = 0;
      this.chat.animate({ opacity: [0.4, 1] }, 150);
    }
    this.shown = { key, id: question?.id };
    this.typed = "";
    this.note.value = this.notes.get(key) ?? "";
    this.root.dataset.conversation = question?.id ?? "";
    this.root.querySelector(".labelling-question").hidden = !question;
    this.part("title").textContent = question?.title ?? "";
    this.part("about").innerHTML = question?.about ?? "";
    this.part("options").replaceChildren(...(question?.options ?? []).map(optionButton));
    this.chat.focus({ preventScroll: true });
  }

  hint() {
    if (document.activeElement === this.note) return "Press Enter when the note is done, then answer.";
    if (!this.typed) return "";
    const exact = this.question?.options.find((option) => option.key === this.typed);
    return exact ? `Press Enter for ${exact.value}, or type the next digit.` : `Typed so far: ${this.typed}`;
  }

  // Return whether the key meant something. A value is typed as it is written: -1 and 10 take two.
  press(key) {
    const question = this.question;
    const before = this.typed;
    const starting = (text) => question?.options.filter((option) => option.key.startsWith(text)) ?? [];
    this.typed = "";
    if (key === "retry") this.push();
    else if (key === "u") this.push({ kind: "undo" });
    else if (key === "j") this.push({ kind: "look" });
    else if (key === "s" && question) this.push({ kind: "skip", id: question.id });
    else if (key === "n" && question) this.note.focus();
    else if (key === "enter" && before) this.answer(starting(before).find((option) => option.key === before));
    else {
      const text = [before + key, key].find((one) => starting(one).length) ?? "";
      const [only, another] = text ? starting(text) : [];
      if (only?.key === text && !another) this.answer(only);
      else this.typed = text;
      if (!text && !before) return false;
    }
    this.draw();
    return true;
  }

  answer(option) {
    if (!option) return;
    const { id, metric } = this.question;
    this.notes.set(this.shown.key, this.note.value);
    this.push({ kind: "answer", id, metric, value: option.value, note: this.note.value });
  }

  push(step) {
    if (step) this.outbox.push({ ...step, number: ++this.sent });
    this.send("outbox", { steps: [...this.outbox], at: Date.now() });
  }

  onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || event.key === "Shift") return;
    if (event.target === this.note) {
      if (event.key !== "Escape" && (event.key !== "Enter" || event.shiftKey)) return;
      this.chat.focus({ preventScroll: true });
      event.preventDefault();
    } else if (!event.repeat && !event.target.closest("input:not([type=radio]), textarea, [role=dialog]")) {
      if (this.press(event.key.toLowerCase())) event.preventDefault();
    }
  }

  onClick(event) {
    if (this.root.contains(event.target)) {
      const { key, option } = event.target.closest("button")?.dataset ?? {};
      if (key) this.press(key);
      if (option) this.answer(this.question?.options[option]);
      if (option) this.draw();
    } else if (this.outbox.length && !this.data.error && event.isTrusted) {
      // Streamlit drops a rerun that has not started when the page changes, so the click waits.
      event.preventDefault();
      event.stopPropagation();
      this.heldClick = event.target.closest("a, button, label");
      setTimeout(() => this.releaseClick(), HOLD_CLICK_MS);
    }
  }

  releaseClick() {
    const target = this.heldClick;
    this.heldClick = undefined;
    target?.click();
  }

  listen() {
    this.listeners?.abort();
    const listeners = (this.listeners = new AbortController());
    const options = { capture: true, signal: listeners.signal };
    document.addEventListener("keydown", (event) => this.onKey(event), options);
    document.addEventListener("click", (event) => this.onClick(event), options);
    window.addEventListener("beforeunload", (event) => this.outbox.length && event.preventDefault(), options);
    return () => listeners.abort();
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  button(key) {
    return this.root.querySelector(`[data-key="${key}"]`);
  }
}

function optionButton({ key, label }, position) {
  const button = document.createElement("button");
  const cap = document.createElement("kbd");
  cap.textContent = key.toUpperCase();
  button.dataset.option = position;
  button.append(cap, label && ` ${label}`);
  return button;
}

export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".labelling");
  root.panel ??= new Panel(root, data);
  root.panel.update(data, setStateValue);
  return root.panel.listen();
}
