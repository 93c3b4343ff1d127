// Whatever is typed is kept in this browser until the server has taken it: through a refusal, a reload and a new login.
const typing = {
  key: `typing in ${location.pathname}`,

  // Read once, so that what another tab saves or discards is not taken from this one.
  own: null,

  stored() {
    return JSON.parse(localStorage.getItem(this.key) ?? "{}");
  },

  all() {
    return (this.own ??= this.stored());
  },

  set(id, values) {
    if (values) this.all()[id] = values;
    else delete this.all()[id];
    localStorage.setItem(this.key, JSON.stringify({ ...this.stored(), [id]: values }));
  },

  fieldsOf(form) {
    return [...form.elements].filter(
      (field) => field.matches("textarea, input") && (!["hidden", "file"].includes(field.type) || "kept" in field.dataset),
    );
  },

  isTicked: (field) => ["checkbox", "radio"].includes(field.type),

  nameOf(field) {
    return this.isTicked(field) ? `${field.name} ${field.value}` : field.name;
  },

  isChanged(form) {
    const hasFile = [...form.elements].some((field) => field.files?.length);
    const differs = (field) => (this.isTicked(field) ? field.checked !== field.defaultChecked : field.value !== field.defaultValue);
    return hasFile || this.fieldsOf(form).some(differs);
  },

  valuesOf(form) {
    const entry = (field) => [this.nameOf(field), this.isTicked(field) ? field.checked : field.value];
    return Object.fromEntries(this.fieldsOf(form).map(entry));
  },

  save(form) {
    if (!form?.id || form.method !== "post") return;
    const isWorthKeeping = this.isChanged(form) || form.elements.quote?.value || "proposes" in form.dataset;
    this.set(form.id, isWorthKeeping ? this.valuesOf(form) : undefined);
  },

  forget(id) {
    this.set(id, undefined);
    const form = document.getElementById(id);
    if (form?.elements.quote) form.elements.quote.value = "";
    form?.reset();
  },

  // What has lost its form, as when its paragraph was rewritten elsewhere, is shown to be copied.
  restore() {
    const unsent = document.getElementById("unsent");
    unsent.replaceChildren();
    for (const [id, values] of Object.entries(this.all())) {
      const form = document.getElementById(id);
      if (!this.stored()[id]) this.set(id, values);
      if (form) this.fill(form, values);
      else this.showUnsent(unsent, id, values);
    }
    unsent.hidden = !unsent.children.length;
    document.getElementById("main").prepend(unsent);
  },

  fill(form, values) {
    for (const field of this.fieldsOf(form)) {
      const value = values[this.nameOf(field)];
      const property = this.isTicked(field) ? "checked" : "value";
      if (value !== undefined && field[property] !== value) field[property] = value;
    }
    const box = form.closest("details");
    if (box && this.isChanged(form)) box.open = true;
  },

  showUnsent(unsent, id, values) {
    const texts = Object.entries(values).filter(([name, value]) => /text|title|own|tags|slug/.test(name) && value);
    if (!texts.length) return;
    const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
    const card = make("div", { className: "card error" });
    card.append(
      make("p", { textContent: "You typed this, and it may not have been saved. What it belonged to has changed since." }),
      make("p", { className: "verbatim post", textContent: texts.map(([, value]) => value).join("\n") }),
      make("button", { textContent: "Discard it", onclick: () => (this.forget(id), this.restore()) }),
    );
    unsent.append(card);
  },
};

document.addEventListener("input", ({ target }) => typing.save(target.form));
document.addEventListener("reset", ({ target: form }) => {
  typing.set(form.id, undefined);
  if ("edits" in form.dataset) form.closest("details").open = false;
});
// Logging out clears the storage, and leaving the page must not fill it again.
document.addEventListener("submit", ({ target: form }) => {
  if (form.getAttribute("action") === "/logout") typing.own = {};
});
// Another tab may have saved the same field since, and so have removed what this one had stored.
addEventListener("pagehide", () => Object.entries(typing.all()).forEach(([id, values]) => typing.set(id, values)));
