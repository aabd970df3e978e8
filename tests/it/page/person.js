// What a person does on the page. Each test's script follows this one.

/** @param {string} selector */
const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);

const settle = () => new Promise((resolve) => setTimeout(resolve, 50));

/** @param {string} name @param {string} value */
async function choose(name, value) {
  const form = document.forms[0];
  form[name].value = value;
  form.dispatchEvent(new Event("input"));
  await settle();
}

/** @param {string} selector */
async function click(selector) {
  document.querySelector(selector).click();
  await settle();
}

/** @param {() => void} move Changes the address. */
async function travel(move) {
  const arrived = new Promise((resolve) => addEventListener("popstate", resolve, { once: true }));
  move();
  await arrived;
  await settle();
}
