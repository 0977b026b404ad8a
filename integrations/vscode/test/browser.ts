// Installs the .vsix in code-server, and drives it in Chromium: an unsaved edit
// draws a finding, and its quick fix clears it.
// Usage: npm test -- VSIX CUDA-TIDY EMPTY-FOLDER SCREENSHOT
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { chromium, type Page } from "playwright-core";

const [vsix, program, folder, screenshot] = process.argv.slice(2);
const project = `${folder}/project`;
const source = `__global__ void scale(float *data, float factor) {
  data[threadIdx.x] *= factor;
}

int main() {
  float host[256] = {};
  float *device;
  cudaMalloc(&device, sizeof(host));
  cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice);
  scale<<<1, 256>>>(device, 2.0f);

  cudaFree(device);
}
`;

async function command(page: Page, name: string) {
  await page.keyboard.press("F1");
  await page.keyboard.type(name);
  await page.locator(".quick-input-list .focused", { hasText: name }).waitFor();
  await page.keyboard.press("Enter");
}

async function editAndFix(page: Page, address: string) {
  await page.goto(`${address}?folder=${project}`);
  await page.getByRole("treeitem", { name: "scale.cu" }).dblclick();
  await page.locator(".view-line", { hasText: "scale<<<" }).waitFor();
  await command(page, "Problems: Focus on Problems View");
  await page.locator(".view-line", { hasText: "scale<<<" }).click();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.insertText(
    "  cudaMemcpy(host, device, sizeof(host), cudaMemcpyHostToDevice);",
  );
  const finding = page.locator(".markers-panel .monaco-list-row", {
    hasText: "cuda-memcpy-direction",
  });
  await finding.click();
  await page.locator(".view-line", { hasText: "cudaMemcpy(host" }).click();
  // The bulb shows once the editor has the fixes for the cursor's place.
  await page.locator(".lightBulbWidget").click();
  await page
    .locator(".action-widget")
    .getByText("cudaMemcpyDeviceToHost")
    .waitFor();
  await page.screenshot({ path: screenshot });
  await page.keyboard.press("Enter");
  await page
    .locator(".view-line", { hasText: "cudaMemcpyDeviceToHost" })
    .waitFor();
  await finding.waitFor({ state: "detached" });
  assert.equal(readFileSync(`${project}/scale.cu`, "utf8"), source);
}

async function main() {
  mkdirSync(project, { recursive: true });
  mkdirSync(`${folder}/data/User`, { recursive: true });
  writeFileSync(`${project}/scale.cu`, source);
  writeFileSync(
    `${folder}/data/User/settings.json`,
    JSON.stringify({
      "files.autoSave": "off",
      "editor.minimap.enabled": false,
      "editor.stickyScroll.enabled": false,
      "chat.disableAIFeatures": true,
      "workbench.startupEditor": "none",
      "workbench.secondarySideBar.defaultVisibility": "hidden",
      "window.commandCenter": false,
      "window.title": "${activeEditorShort}",
    }),
  );
  mkdirSync(`${folder}/data/Machine`);
  writeFileSync(
    `${folder}/data/Machine/settings.json`,
    JSON.stringify({ "cuda-tidy.path": program }),
  );
  const common = [
    `--config=${folder}/config.yaml`,
    `--user-data-dir=${folder}/data`,
    `--extensions-dir=${folder}/extensions`,
  ];
  // With no gallery, it asks no other host about extensions.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...common, "--install-extension", vsix], {
    env,
  });
  const server = spawn(
    "code-server",
    [
      ...common,
      "--auth=none",
      "--bind-addr=127.0.0.1:0",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-workspace-trust",
    ],
    { env, detached: true },
  );
  try {
    const address = await new Promise<string>((resolve, reject) => {
      server.on("exit", () => reject(new Error("code-server ended")));
      server.stdout.on("data", (text: Buffer) => {
        const found = /http:\/\/127\.0\.0\.1:\d+\//.exec(text.toString());
        if (found) resolve(found[0]);
      });
    });
    const browser = await chromium.launch({
      executablePath: execFileSync("which", ["chromium"]).toString().trim(),
    });
    const page = await browser.newPage({
      viewport: { width: 1200, height: 640 },
    });
    page.setDefaultTimeout(60_000);
    try {
      await editAndFix(page, address);
    } catch (error) {
      await page.screenshot({ path: screenshot });
      throw error;
    } finally {
      await browser.close();
    }
  } finally {
    process.kill(-server.pid!);
  }
}

void main();
