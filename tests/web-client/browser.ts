// The page in headless Chromium, against real servers and a native client.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { build, eventually, launchBrowser, type Program, Rig, type Server, tickline } from "./rig";

const markup = "<img src=x onerror=alert(1)>";
const secret = "a secret for these tests";
const browser = await launchBrowser();

async function scenario(name: string, run: (rig: Rig) => Promise<void>): Promise<void> {
    await test(name, async () => {
        const rig = new Rig(browser);
        try {
            await run(rig);
            assert.deepEqual(rig.complaints, []);
        } finally {
            await rig.close();
        }
    });
}

async function inRoom(page: Page, names: string[]): Promise<void> {
    await page.locator("#view").waitFor();
    await page.locator("#notice").waitFor({ state: "hidden" });
    const listed = async (): Promise<string[]> => (await page.locator(".who").allTextContents()).sort();
    await eventually(`the page lists ${names}`, async () => String(await listed()) === String([...names].sort()));
}

// Where `walker` has seen a player.
function sightings(walker: Program, name: string): number[] {
    return walker.output.split("\n").filter((line) => line.endsWith(` ${name}`)).map(parseFloat);
}

async function seesWalking(page: Page, name: string): Promise<void> {
    const places = new Set<number | undefined>();
    const label = page.locator(".name", { hasText: name });
    await eventually(`${name} walks on the page`, async () => places.add((await label.boundingBox())?.x).size > 4);
}

async function isSeenMoving(name: string, walker: Program, way: 1 | -1, push: () => Promise<unknown>): Promise<void> {
    await eventually(`${name} is seen`, () => sightings(walker, name).length > 0);
    const start = sightings(walker, name).at(-1)!;
    await push();
    await eventually(`${name} is seen to move`, () => (sightings(walker, name).at(-1)! - start) * way > 8);
}

async function isSeenWalking(page: Page, name: string, walker: Program, key = "ArrowRight"): Promise<void> {
    await isSeenMoving(name, walker, key === "ArrowRight" ? 1 : -1, () => page.keyboard.down(key));
    await page.keyboard.up(key);
}

// The same two players go on: nobody has joined anew beside a slot that is still held.
async function playsOn(page: Page, walker: Program, key?: string): Promise<void> {
    await inRoom(page, ["Ada", "Native"]);
    await seesWalking(page, "Native");
    await isSeenWalking(page, "Ada", walker, key);
    await inRoom(page, ["Ada", "Native"]);
}

await scenario("a browser and a native client see each other move, and names stay text", async (rig) => {
    const server = await rig.serve();
    const walker = rig.walker(server, markup);
    const page = await rig.open(server.page);
    await page.getByLabel("Your name").fill("Ada");
    await page.locator(".room", { hasText: "1 of 256 playing" }).getByText("Play", { exact: true }).click();
    await inRoom(page, ["Ada", markup]);
    await seesWalking(page, markup);
    await isSeenWalking(page, "Ada", walker);
    assert.equal(await page.locator("img").count(), 0);

    // The first player is red, and nothing else in the arena is.
    const redPixels = await page.evaluate(() => {
        const canvas = document.querySelector<HTMLCanvasElement>("#world")!;
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, i) => i % 4 === 0 && red === 0xff && data[i + 1] === 0x5a && data[i + 2] === 0x5a).length;
    });
    assert.ok(redPixels > 0);

    await page.keyboard.press("Escape");
    await page.locator(".room", { hasText: "1 of 256 playing" }).getByText("Watch").click();
    await inRoom(page, [markup]);
    await page.getByText(`Watching ${markup}`).waitFor();
});

await scenario("a room's name stays text, and a password keeps a room private", async (rig) => {
    const server = await rig.serve();
    const open = await rig.open(`${server.page}#play&name=Bo&level=ship&room=${encodeURIComponent(markup)}`);
    await inRoom(open, ["Bo"]);
    await inRoom(await rig.open(`${server.page}#play&name=Cyd&room=den&password=sesame`), ["Cyd"]);

    const page = await rig.open(`${server.page}#room=den&name=Ada`);
    await page.locator(".room", { hasText: "ship" }).waitFor();
    assert.deepEqual(await page.locator(".room strong").allTextContents(), [markup]);
    await page.locator("#play-button").click();
    await page.getByText("This room needs a password.").waitFor();
    await page.getByLabel("Password").fill("sesame");
    await page.locator("#play-button").click();
    await inRoom(page, ["Ada", "Cyd"]);
    assert.equal(page.url(), `${server.page}#room=den`);
});

await scenario("a link with a token joins as the token's player", async (rig) => {
    const server = await rig.serve(["--token-secret", secret]);
    const page = await rig.open(`${server.page}#play`);
    await page.getByText("This server needs a token.").waitFor();
    await page.goto(`${server.page}#token=${tickline("token", "--name", "Ada", "--token-secret", secret)}`);
    await inRoom(page, ["Ada"]);
});

await scenario("a player resumes after an outage and after a reload", async (rig) => {
    const server = await rig.serve();
    const walker = rig.walker(server, "Native");
    const relay = await rig.relay(server);
    const page = await rig.open(`${relay.page}#play&name=Ada`);
    await playsOn(page, walker);

    relay.down = true;
    await page.getByText("Reconnecting").waitFor();
    relay.down = false;
    await playsOn(page, walker, "ArrowLeft");

    await page.reload();
    await playsOn(page, walker);
});

await scenario("a player resumes after a crash and after a restart", async (rig) => {
    let server = await rig.serve();
    const walker = rig.walker(server, "Native");
    const page = await rig.open(`${server.page}#play&name=Ada`);
    await playsOn(page, walker);
    await page.waitForTimeout(1000); // A crash may cost the journal its last moments.

    for (const [signal, key] of [["SIGKILL", "ArrowLeft"], ["SIGTERM", "ArrowRight"]] as const) {
        await server.program.stop(signal);
        await page.getByText("Reconnecting").waitFor();
        server = await rig.serve([], server);
        await playsOn(page, walker, key);
    }
});

await scenario("a player follows a room from server to server", async (rig) => {
    const moves = ["--move-secret", secret, "--move-listen", "127.0.0.1:0"];
    const first = await rig.serve(moves);
    const friendly = await rig.serve([...moves, "--web-origin", first.page]);
    const strict = await rig.serve([...moves, "--web", ":0"]); // On every address.
    const walker = rig.walker(first, "Native");
    const page = await rig.open(`${first.page}#play&name=Ada`);
    await playsOn(page, walker);

    rig.move("main", first, friendly);
    await first.program.stop("SIGTERM");
    await playsOn(page, walker, "ArrowLeft");
    assert.equal(page.url(), `${first.page}#room=main`);

    // This one refuses the origin of the page that is open, so the browser goes to its own.
    rig.move("main", friendly, strict);
    await page.waitForURL(`${strict.page}#room=main`);
    await playsOn(page, walker);
});

await scenario("behind a narrow link, no backlog builds up", async (rig) => {
    const server = await rig.serve();
    const walker = rig.walker(server, "Native");
    const relay = await rig.relay(server);
    const page = await rig.open(`${relay.page}#play&name=Ada`);
    await playsOn(page, walker);

    // Snapshots take over 1,000 bytes a second, so all of them would make a queue of 6,000.
    relay.narrowTo(400);
    await page.waitForTimeout(10_000);
    await seesWalking(page, "Native");
    assert.ok(relay.longestQueueBytes > 0 && relay.longestQueueBytes < 3000, `${relay.longestQueueBytes} bytes waited`);
});

await scenario("a full room and a crowded address are refused in words", async (rig) => {
    const server = await rig.serve(["--max-players", "1", "--max-clients-per-address", "2", "--limit-loopback"]);
    await inRoom(await rig.open(`${server.page}#play&name=Bo`), ["Bo"]);
    const page = await rig.open(`${server.page}#play&name=Ada`);
    await page.locator("#problem", { hasText: "full" }).waitFor();
    assert.ok(await page.locator(".room").getByText("Play", { exact: true }).isDisabled());
    await page.locator(".room").getByText("Watch").click();
    await inRoom(page, ["Bo"]);
    await (await rig.open(`${server.page}#watch`)).locator("#problem", { hasText: "from your address" }).waitFor();
});

await scenario("a page of another origin cannot connect, and finds no operator's route", async (rig) => {
    const [server, other] = [await rig.serve(), await rig.serve()];
    const page = await rig.open(server.page);
    const connects = ({ page: target }: Server): Promise<boolean> =>
        page.evaluate((url) => {
            const socket = new WebSocket(url, "tickline.1");
            return new Promise<boolean>((resolve) => (socket.onopen = socket.onerror = (it) => resolve(it.type === "open")));
        }, `${target.replace("http", "ws")}play`);
    assert.deepEqual([await connects(server), await connects(other)], [true, false]);
    for (const path of ["metrics", "healthz", "v1/rooms"]) {
        assert.equal(await page.evaluate(async (url) => (await fetch(url)).status, path), 404);
    }
});

await scenario("a round ends in results, and the next level follows", async (rig) => {
    const level = `${rig.folder()}/short.toml`;
    writeFileSync(level, 'format_version = 1\n[last_star]\nx = 200\ny = 225\nnext_phase = "levels/lagoon.toml"\n');
    const page = await rig.open(`${(await rig.serve(["--level", level])).page}#play&name=Ada`);
    await inRoom(page, ["Ada"]);
    await page.keyboard.down("ArrowRight");
    await page.getByRole("heading", { name: "Results" }).waitFor();
    await page.keyboard.up("ArrowRight");
    await page.keyboard.down("F1");
    await page.locator("#headline", { hasText: "Lagoon" }).waitFor();
    await inRoom(page, ["Ada"]);
});

await scenario("a finger steers the player", async (rig) => {
    const server = await rig.serve();
    const walker = rig.walker(server, "Native");
    const page = await rig.open(`${server.page}#play&name=Ada`, true);
    await inRoom(page, ["Ada", "Native"]);
    const { x, y, width, height } = (await page.locator("#stick").boundingBox())!;
    const touchPoints = [{ x: x + 0.9 * width, y: y + height / 2 }];
    const device = await page.context().newCDPSession(page);
    await isSeenMoving("Ada", walker, 1, () => device.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints }));
});

await scenario("a child is drawn around its tilted parent, at its own tilt", async (rig) => {
    const page = await rig.open("about:blank");
    await page.addScriptTag({ path: `${build}/web-client/tests/out/easel.js` });
    // Each is a bar with a tail and a head. The child is 20 pixels ahead of its parent.
    const paint = (parent: number, child: number): Promise<unknown> => page.evaluate(`paintFamily(${parent}, ${child})`);
    assert.deepEqual(await paint(0, 0), { parent: { tail: [46, 50], head: [54, 50] }, child: { tail: [66, 50], head: [74, 50] } });
    assert.deepEqual(await paint(90, 90), { parent: { tail: [50, 46], head: [50, 54] }, child: { tail: [50, 66], head: [50, 74] } });
    assert.deepEqual(await paint(-90, 0), { parent: { tail: [50, 54], head: [50, 46] }, child: { tail: [46, 30], head: [54, 30] } });
});

await scenario("--web takes a port alone, and 0 turns it off", async (rig) => {
    const first = await rig.serve(["--web", ":0"]);
    await first.program.stop();
    assert.equal((await rig.serve(["--web", new URL(first.page).port])).page, first.page);
    assert.equal((await fetch(first.page)).status, 200);
    assert.equal((await rig.serve(["--web", "0"])).page, "");
});

await browser.close();
