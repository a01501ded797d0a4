// Friends on a desktop and two phones: inviting, gathering and talking.

import assert from "node:assert/strict";
import jsQR from "jsqr";
import { fakeGamepad } from "./probes";
import { eventually } from "./programs";
import { screens } from "./rig";
import { scenario } from "./scenario";
import type { Tab } from "./tab";

const markup = "<b>was</b> a wad";

async function scannedLink(tab: Tab): Promise<string | undefined> {
    const { pixels, side } = await tab.page.$eval("canvas#qr", (qr) => {
        const side = 4 * qr.width;
        const context = Object.assign(new OffscreenCanvas(side, side).getContext("2d")!, { imageSmoothingEnabled: false });
        context.drawImage(qr, 0, 0, side, side);
        return { pixels: [...context.getImageData(0, 0, side, side).data], side };
    });
    return jsQR(Uint8ClampedArray.from(pixels), side, side)?.data;
}

function noteCopies(): void {
    addEventListener("copy", ({ target }) => Object.assign(window, { copied: (target as HTMLInputElement).value }));
}

// A countdown is over too soon to be looked for from outside.
function noteCountdown(): void {
    const counted: string[] = [];
    Object.assign(window, { counted });
    addEventListener("DOMContentLoaded", () => {
        const countdown = document.querySelector("#countdown")!;
        new MutationObserver(() => counted.push(countdown.textContent)).observe(countdown, { childList: true });
    });
}

async function hasCountedDown(tab: Tab): Promise<void> {
    await eventually("the countdown is over", async () => /\d,$/.test(String(await tab.page.evaluate("counted"))));
    await tab.page.evaluate("counted.length = 0");
}

export async function evening(): Promise<void> {
    await scenario("friends gather by a link, pick a level and start together", async (rig) => {
        const { page } = await rig.relay(await rig.serve());
        const host = await rig.open(page, { screen: screens.desktop, prepare: noteCopies });
        await host.fill("#name-field", "Ada");
        await host.click(".level:has([value=meadow])");
        await host.fill("#room-field", "Ada's den");
        await host.page.focus("#room-field");
        await host.page.keyboard.press("Enter");
        await host.shows("#awaited", "Invite your friends");
        await host.click("#gathering [data-action=invite]");
        await host.shows("#copied", "The link is copied.");
        await host.shoot("desktop-sharing");
        const link = `${page}#room=Ada%27s+den`;
        assert.deepEqual(await host.page.evaluate("[isSecureContext, copied]"), [false, link]);
        assert.equal(await scannedLink(host), link);
        await host.page.keyboard.press("Escape");

        const bo = await rig.open(link, { screen: screens.upright, prepare: noteCountdown });
        await bo.page.reload();
        await bo.shows("h1", "Join Ada's den");
        await bo.shows("#invitation-level", "Morning Meadow");
        await bo.shows("#invitation .picture.drawn");
        assert.deepEqual(await bo.texts("#guests li, #invitation .primary, #guest-password"), ["Ada", "Join"]);
        await bo.fill("#guest-name-field", "Bo");
        await bo.shoot("upright-invitation");
        await bo.click("#join-button");
        await bo.inRoom(["Ada", "Bo"]);
        assert.deepEqual(await bo.texts("#start-button, #gathering-picker, .member button"), []);

        const cyd = await rig.open(link, { screen: screens.sideways, prepare: noteCountdown });
        await cyd.fill("#guest-name-field", "Cyd");
        await cyd.shows("#guests", "Bo");
        await cyd.shows("#invitation .picture.drawn");
        await cyd.shoot("sideways-invitation");
        await cyd.click("#watch-button");
        await cyd.click("#gathering-seat");
        await host.inRoom(["Ada", "Bo", "Cyd"]);

        await host.page.select("#gathering-level-field", "ship");
        await bo.shows("#gathering-level", "Outer Drift");
        await bo.click("#ready-button");
        await host.click("#ready-button");
        await host.shows("#awaited", "Waiting for Cyd.");
        await cyd.shows("#awaited", "Waiting for you.");
        await host.shoot("desktop-gathering");
        await bo.shoot("upright-gathering");
        await cyd.shoot("sideways-gathering");
        await cyd.click("#ready-button");
        for (const guest of [bo, cyd]) await hasCountedDown(guest);
        assert.deepEqual(await bo.texts("#gathering, #unpredicted"), []);

        await host.page.keyboard.press("Escape");
        await host.click('#members [aria-label="Remove Cyd"]');
        await cyd.shows("#problem", "The host has removed you.");
        await host.page.select("#next-level-field", "arena");
        await host.shows("#restart", "Start that level now");
        await host.shoot("desktop-menu");
        await host.click("#restart");
        await hasCountedDown(bo);
        await bo.shows("#footer", "A place to meet");

        await host.leave();
        await bo.click("#menu-button");
        await bo.shows("#host-tools");
        await bo.shoot("upright-menu");
    });

    await scenario("a spectator whose browser holds a seat takes that one", async (rig) => {
        const { page } = await rig.serve();
        const first = await rig.open(`${page}#play&name=Ada`);
        await first.inRoom(["Ada"]);
        const profile = first.page.browserContext();
        await first.page.close();
        const tab = await rig.open(`${page}#watch&name=Ada`, { profile });
        await tab.shows("#footer", "Watching");
        await tab.click("#seat-button");
        await tab.lacks("#seat-button");
        await tab.predicts();
        await tab.inRoom(["Ada"]);
    });

    await scenario("chat stays text, presses no keys, and can be muted or turned off", async (rig) => {
        const server = await rig.serve();
        const ada = await rig.open(`${server.page}#play&gather&room=den&name=Ada`, { prepare: fakeGamepad });
        await ada.inRoom(["Ada"]);
        const bo = await rig.open(`${server.page}#play&room=den&name=Bo`, { screen: screens.upright });
        await ada.inRoom(["Ada", "Bo"]);
        await ada.click("#start-button");
        await ada.shows("#standings");
        await ada.lacks("#countdown");

        const across = (): Promise<number> => ada.page.$eval("span.name.watched", (name) => parseFloat(name.style.translate));
        await ada.shows(".name.watched");
        const before = await across();
        await ada.page.keyboard.press("Enter");
        await ada.page.keyboard.type("aaaa", { delay: 80 });
        await ada.page.keyboard.press("Escape");
        assert.deepEqual([await across(), await ada.texts("dialog")], [before, []]);
        await ada.page.keyboard.press("Enter");
        await ada.fill("#chat-field", "x".repeat(201));
        await ada.page.keyboard.press("Enter");
        await ada.shows("#chat-fault", "the limit is 200");
        await ada.fill("#chat-field", markup);
        await ada.page.keyboard.press("Enter");
        await bo.shows(".line", `Ada: ${markup}`);
        assert.equal(await bo.page.$("#feed b"), null);

        await bo.click("#chat-button");
        await bo.shoot("upright-chat");
        await bo.click('[aria-label="Say Help!"]');
        await ada.shows(".line", "Bo: Help!");
        await ada.page.bringToFront();
        await ada.page.evaluate("pressPad(8).then(() => pressPad(15)).then(() => pressPad(0))"); // Back, right, A.
        await bo.shows(".line", "Ada: Ready?");

        await bo.click("#menu-button");
        await bo.click('[aria-label="Mute Ada"]');
        await bo.click("#menu .primary");
        await ada.say("still there?");
        await ada.shows(".line", "still there?");
        await bo.click("#chat-button");
        await bo.click('[aria-label="Say Oops"]');
        await bo.shows(".line", "Bo: Oops");
        assert.deepEqual(await bo.texts(".line"), ["Bo: Help!", "Bo: Oops"]);

        await ada.page.keyboard.press("Escape");
        await ada.click("#chat-switch");
        await bo.click("#chat-button");
        await bo.shows("#chat-field:disabled");
        await bo.lacks("#phrases");
        assert.ok(!server.program.output.includes("still there?"));
    });
}
