// Searches and filters, and reports what the page shows at each step.

/** @returns {Promise<object>} */
async function run() {
  const seen = { totals: texts("#totals, #devices"), atFirst: texts(".card").length };
  await choose("search", "GAIN good/");
  seen.searched = texts(".card button");
  await click(".card");
  seen.details = texts("dialog[open] :is(tr, code)").filter((row) => /gain|Texture units/i.test(row));
  const search = document.querySelector("dialog input");
  search.value = "idle";
  search.dispatchEvent(new Event("input"));
  seen.parameters = texts("dialog input + div td:first-child");
  await click("dialog button");
  await choose("search", "");
  await choose("status", "failed");
  seen.failed = texts(".card button");
  seen.address = location.hash;
  await choose("status", "");

  await choose("tab", "findings");
  const causes = () => texts(".group[open] > summary .badge, .group[open] li > details > summary");
  seen.causes = causes();
  await choose("search", "bad/b.slangp");
  seen.byPreset = causes();
  await choose("search", "gain.slang:13");
  seen.byLine = causes();
  await choose("folder", "good/");
  seen.inFolder = causes();
  await choose("folder", "");
  await choose("search", "");

  await choose("tab", "coverage");
  seen.coverage = texts("#view tr").slice(1);
  seen.injected = document.querySelectorAll("img, i").length;
  return seen;
}
