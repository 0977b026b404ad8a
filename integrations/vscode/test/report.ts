// Opens an HTML report in Chromium, and uses it as a reader would. The report is
// of tests/support/Faults.h, and of many findings in a file with a hostile name.
// Usage: npm run test-report -- REPORT
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { chromium, type Locator, type Page } from "playwright-core";

const address = pathToFileURL(process.argv[2]).href;

const shown = (page: Page) => page.locator(".finding:visible");

async function open(page: Page, file: string) {
  await page.goto(`${address}#file=${file}`);
  await page.locator("h3:visible", { hasText: file }).waitFor();
  await shown(page).locator("summary").focus();
  await page.keyboard.press("Enter");
  await shown(page).locator("figure").waitFor();
  return shown(page).locator("figure");
}

async function checkFiltersAndLinks(page: Page) {
  await page.goto(address);
  assert.equal(await page.innerText("#count"), "2,004 of 2,004 shown");
  await page.keyboard.press("/");
  await page.keyboard.type("mirror");
  assert.equal(await shown(page).count(), 1);
  assert.ok(page.url().endsWith("#q=mirror"));

  await shown(page).locator("summary").click();
  const link = await page.locator(".share:visible").getAttribute("href");
  await page.goto("about:blank");
  await page.goto(address + link);
  assert.match(await page.innerText("summary:focus"), /reads 'stage\[63\]'/);
  assert.deepEqual(await page.locator("[open] mark").allInnerTexts(), [
    "stage[threadIdx.x]",
    "stage[63 - threadIdx.x]",
  ]);

  await page.selectOption("#rule", "cuda-barrier-deadlock");
  assert.match(await shown(page).innerText(), /'full'/);
  assert.match(await page.innerText("#kernels"), /spill<float>/);
}

// The fault is often at the right edge, so no part may need scrolling to.
async function checkFits(picture: Locator) {
  const box = await picture.boundingBox();
  const screen = picture.page().viewportSize();
  assert.ok(box && screen && box.x + box.width <= screen.width);
}

async function checkPictures(page: Page) {
  await page.goto("about:blank");
  const overrun = await open(page, "overrun.cu");
  assert.equal(await overrun.locator(".within").count(), 128);
  assert.equal(await overrun.locator(".beyond").count(), 128);
  assert.match((await overrun.textContent()) ?? "", /thread 128 → stage\[128]/);
  await checkFits(overrun.locator("svg"));

  for (const [file, lanes, fault] of [
    ["race.cu", ["thread 63", "thread 0"], /reads 'stage\[63]'/],
    ["deadlock.cu", ["warp 0", "warp 1"], /1 of 33 arrivals/],
    ["wait.cu", ["stream 'work'", "stream 'copy'"], /reads 'device'/],
  ] as const) {
    const figure = await open(page, file);
    assert.deepEqual(await figure.locator("th").allInnerTexts(), lanes);
    assert.match(await figure.locator(".fault").innerText(), fault);
    await checkFits(figure.locator("table"));
    assert.ok(
      await page.evaluate("document.documentElement.scrollWidth <= innerWidth"),
    );
  }
}

async function checkText(page: Page) {
  await page.goto(`${address}#q=onerror`);
  await page.locator("h3:visible", { hasText: "<img src=x" }).waitFor();
  await shown(page).first().locator("summary").click();
  await shown(page).first().getByText("</script><img src=x>").first().waitFor();
  assert.equal(await page.locator("img").count(), 0);
}

async function main() {
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"])
      .toString()
      .trim(),
  });
  try {
    const page = await browser.newPage();
    const complaints: string[] = [];
    page.on("console", (message) => complaints.push(message.text()));
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("request", (request) => {
      if (!request.url().startsWith(address)) complaints.push(request.url());
    });
    await checkFiltersAndLinks(page);
    await checkText(page);
    const background = "getComputedStyle(document.body).backgroundColor";
    const light = await page.evaluate(background);
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await page.evaluate(background), light);
    await page.setViewportSize({ width: 360, height: 700 });
    await checkPictures(page);
    assert.deepEqual(complaints, []);
  } finally {
    await browser.close();
  }
}

void main();
