// Reports whatever does not fit the screen.

/** @param {string} selector @returns {string[]} The cells whose text takes more than one line. */
const broken = (selector) =>
  [...document.querySelectorAll(selector)].flatMap((cell) => {
    const range = document.createRange();
    range.selectNodeContents(cell);
    return range.getBoundingClientRect().height > 30 ? [cell.textContent] : [];
  });

/** @returns {Promise<object>} */
async function run() {
  const root = document.documentElement;
  const seen = { width: innerWidth };
  scrollTo(0, 1500);
  const links = [...document.querySelectorAll(".card button")];
  const above = links.findLast((link) => link.getBoundingClientRect().top < 30);
  above.focus();
  const { x, y } = above.getBoundingClientRect();
  seen.isFocusSeen = document.elementFromPoint(x + 2, y + 8) === above;
  await choose("folder", "many/");
  seen.isAtTop = document.querySelector(".card").getBoundingClientRect().top >= 0;

  await click(".card");
  const dialog = document.querySelector("dialog");
  seen.brokenDetails = broken("dialog td");
  seen.overflows = dialog.scrollWidth > dialog.clientWidth || root.scrollWidth > root.clientWidth;
  await click("dialog button");
  await choose("tab", "coverage");
  seen.brokenCoverage = broken("#view td :is(button, .dim)");
  seen.overflows ||= root.scrollWidth > root.clientWidth;
  return seen;
}
