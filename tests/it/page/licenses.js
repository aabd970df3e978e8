// Reports the presets that each value of the licence filter lists.
/* global choose, texts */
/* exported run */

async function run() {
  const listed = {};
  for (const { value } of [...document.forms[0].licence.options].slice(1)) {
    await choose("licence", value);
    listed[value] = texts(".card button").map((path) => path.replace(".slangp", ""));
  }
  return listed;
}
