// Calls to the JSON API, and the messages that they leave.

const NO_ANSWER = "DocMind does not answer. Is it still running?";

export function showMessage(text, kind = "") {
  const message = Object.assign(document.createElement("div"), { className: `message ${kind}`, textContent: text });
  message.addEventListener("click", () => message.remove());
  document.querySelector(".messages").append(message);
  return message;
}

// Resolves to the answer, or to undefined after showing the error.
export async function call(method, address, body) {
  document.querySelectorAll(".message.bad").forEach((message) => message.remove());
  document.body.classList.add("busy");
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(address, { method, headers, body: body && JSON.stringify(body) });
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return answer;
    showMessage(answer.detail ?? response.statusText, "bad");
  } catch {
    showMessage(NO_ANSWER, "bad");
  } finally {
    document.body.classList.remove("busy");
  }
}

// Draws the page anew but for the page images, so that scrolling, focus and half-typed values stay.
export async function refresh() {
  const html = await fetch(location.href).then((response) => response.text()).catch(() => null);
  if (html === null) return showMessage(NO_ANSWER, "bad");
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const part = document.querySelector(".panel") && fresh.querySelector(".panel [role=tabpanel]") ? ".panel" : "main";
  const [old, focused] = [document.querySelector(part), document.activeElement];
  old.replaceWith(fresh.querySelector(part));
  document.querySelector(".top nav").replaceWith(fresh.querySelector(".top nav"));
  document.querySelector(part).scrollTop = old.scrollTop;
  const again = focused.id && document.getElementById(focused.id);
  if (again) {
    if (focused.type === "text" && !focused.dataset.saved && focused.value !== focused.defaultValue) again.value = focused.value;
    again.focus();
  }
  dispatchEvent(new Event("hashchange"));
}
