import { once } from "node:events";
import { createServer } from "node:http";
import { expect as base, test } from "@playwright/test";
import { toRoute } from "../../dist/library.js";
import { runAgent } from "./agent.js";

const expect = base.extend({ toRoute });
const PAGE = `<button onclick="document.querySelector('p').textContent = 'Wrapped'">Gift wrap</button><p role="status"></p>`;
const shop = createServer((request, response) =>
  response.writeHead(200, { "content-type": "text/html" }).end(request.url.startsWith("/api") ? "delivered" : PAGE),
);
const shopUrl = () => `http://127.0.0.1:${shop.address().port}`;

test.use({ launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-quic"] } });
test.beforeAll(() => once(shop.listen(0, "127.0.0.1"), "listening"));
test.afterAll(() => void shop.close());

test("the agent takes the API where it can", async ({ page }) => {
  const run = await runAgent("What is the status of ord_1042?", page, shopUrl());
  expect(run).toRoute({ calls: ["lookup_order"], never: ["browser_gift_wrap"] });
  expect(page.url()).toBe("about:blank");
});

test("and the browser where it must", async ({ page }) => {
  const run = await runAgent("Gift wrap ord_1042.", page, shopUrl());
  expect(run).toRoute({ calls: [{ tool: "browser_gift_wrap", args: { order_id: "ord_1042" } }] });
  expect(run).not.toRoute({ calls: ["lookup_order"] });
  await expect(page.getByRole("status")).toHaveText("Wrapped");
});
