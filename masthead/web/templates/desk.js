// Shows the evidence for the sentence that has the focus.
document.addEventListener("focusin", ({ target }) => {
  if (!target.dataset.check) return;
  for (const card of document.querySelectorAll(".evidence")) card.hidden = card.id !== `check-${target.dataset.check}`;
  for (const span of document.querySelectorAll("[data-check]")) span.classList.toggle("chosen", span === target);
});
document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-check], .evidence")) return;
  for (const card of document.querySelectorAll(".evidence")) card.hidden = true;
  document.querySelector(".chosen")?.classList.remove("chosen");
});

// News reloads the page, unless that would lose what is being typed or cut a form short,
// or put another version under the Approve button of someone who is reading.
let busy = Boolean(document.querySelector("[value=approve]")) && !location.search.includes("said=");
document.addEventListener("input", () => (busy = true));
document.addEventListener("submit", () => (busy = true));
document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form?.querySelector("button").click();
});
async function follow() {
  const response = document.hidden ? null : await fetch("/pulse").catch(() => null);
  if (response?.ok) {
    const { doing, stamp } = await response.json();
    const news = String(stamp) !== document.body.dataset.stamp;
    if (news && !busy) return location.reload();
    document.getElementById("doing").textContent = doing || (news ? "There is news; reload when you are ready." : "");
  }
  setTimeout(follow, 700);
}
if (document.body.dataset.stamp) follow();
addEventListener("pageshow", () => document.getElementById("say")?.scrollIntoView());
