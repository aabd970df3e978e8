// Goes back and forth, and reports the address and what is open after each step.

/** @returns {Promise<string[]>} */
async function run() {
  const steps = [];
  const note = () => {
    const open = texts("dialog[open] h2, details[data-cause][open] li");
    steps.push([decodeURIComponent(location.hash), document.forms[0].tab.value, texts("#count"), ...open].join(" "));
  };
  await choose("search", "b");
  await choose("search", "bad");
  await click(".card");
  note();
  await travel(() => history.back());
  note();
  await travel(() => history.back());
  note();
  await choose("tab", "findings");
  await click("details[data-cause] > summary");
  note();
  const address = location.hash;
  await travel(() => (location.hash = "status=failed"));
  note();
  await travel(() => (location.hash = address));
  note();
  return steps;
}
