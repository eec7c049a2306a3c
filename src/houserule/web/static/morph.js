// Bring part of a page in line with new HTML while keeping its elements, and so focus, typing and scrolling.

// What the user or the script has set, and the server knows nothing of.
const OURS = ["open", "aria-busy", "aria-invalid", "aria-errormessage"];

export function morph(element, html) {
  const template = document.createElement("template");
  template.innerHTML = html;
  const focused = document.activeElement;
  morphChildren(element, template.content);
  // An element that changed places has lost the focus.
  if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
}

// A button's identity is what it does, so that focus never ends up on another action.
function identity(node) {
  const { open = "", do: path = "", keys = "" } = node.dataset ?? {};
  return `${node.nodeName} ${node.id || `${open} ${path} ${keys}`}`;
}

function morphChildren(old, fresh) {
  const spare = new Map();
  for (const node of old.childNodes) {
    if (node.dataset && "refusal" in node.dataset) continue;
    if (!spare.has(identity(node))) spare.set(identity(node), []);
    spare.get(identity(node)).push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const match = spare.get(identity(node))?.shift();
    if (match) morphNode(match, node);
    return match ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  const focused = document.activeElement;
  let cursor = old.firstChild;
  for (const node of wanted) {
    // Others move around whatever holds the focus.
    if (node === cursor || (node.parentNode === old && node.contains(focused))) cursor = node.nextSibling;
    else old.insertBefore(node, cursor);
  }
}

function morphNode(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  if (old.isEqualNode(fresh) || "own" in old.dataset) return;
  for (const { name } of [...old.attributes]) {
    if (!fresh.hasAttribute(name) && !OURS.includes(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  morphChildren(old, fresh);
}
