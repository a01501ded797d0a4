// Choosing a room, leaving it and coming back.

import assert from "node:assert/strict";
import type { SerializedAXNode } from "puppeteer-core";
import { eventually, tickline } from "./programs";
import { screens } from "./rig";
import { scenario, secret } from "./scenario";

function controlsIn(node: SerializedAXNode): SerializedAXNode[] {
    return [...(["button", "textbox", "radio"].includes(node.role) ? [node] : []), ...(node.children ?? []).flatMap(controlsIn)];
}

export async function lobby(): Promise<void> {
    await scenario("the lobby shows each level, and does what was chosen or says why not", async (rig) => {
        const server = await rig.serve();
        const admin = (...words: string[]): string => tickline("admin", ...words, "--data", server.data);
        admin("create", "attic", "--level", "ship");
        admin("create", "cellar", "--level", "lagoon");
        const tab = await rig.open(server.page, { screen: screens.desktop });
        await tab.shows(".level", "platformerMorning MeadowThe first of three");
        await tab.shows(".room", "cellar");
        await eventually("every picture is drawn", async () => (await tab.texts(".picture:not(.drawn)")).length === 0);
        const pictures = await tab.page.$$eval(".level canvas", (all) => all.map((it) => it.toDataURL()));
        assert.equal(new Set(pictures.filter((it) => it.length > 10_000)).size, (await tab.texts(".level")).length);
        await tab.shoot("desktop-lobby");
        if (process.argv[2] !== "firefox") {
            const controls = controlsIn((await tab.page.accessibility.snapshot())!);
            assert.ok(controls.length > 15 && controls.every((control) => control.name?.trim()), JSON.stringify(controls));
        }

        // From the name of a room to find, over its button and the first card.
        await tab.page.focus("#find-field");
        for (let stops = 0; stops < 5; ++stops) await tab.page.keyboard.press("Tab");
        const place = await tab.box(".room:nth-child(2)");
        admin("close", "attic");
        admin("create", "alcove");
        await tab.shows(".room", "alcove");
        await tab.shows(".room", "This room has closed.");
        assert.deepEqual([await tab.focused(), await tab.box(".room:nth-child(2)")], ["Play in cellar", place]);

        await tab.fill("#room-field", "Cellar");
        await tab.click("#create-button");
        await tab.shows("#room-fault", "open already");
        assert.equal(await tab.focused(), "room-field");
        await tab.shows(".room", "cellar");
        admin("close", "cellar");
        await tab.lacks("#room-fault");

        // The card does not know yet.
        await tab.page.evaluate(() => Object.defineProperty(document, "hidden", { value: true, configurable: true }));
        admin("close", "alcove");
        await tab.click('[aria-label="Play in alcove"]');
        await tab.shows("#problem", "The room alcove is not open any more.");

        await tab.fill("#room-field", "");
        await tab.fill("#password-field", "sesame");
        await tab.click("#create-button");
        await tab.shows("#gathering-title", "-");
        assert.equal(((await (await fetch(`${server.page}invitation?room=main`)).json()) as { room: unknown }).room, null);

        const late = await rig.open(`${server.page}#room=attic&level=ship`, { screen: screens.upright });
        await late.shows("#company", "This room has closed");
        await late.click("#reopen-button");
        await late.shows(".level:has(:checked)", "Outer Drift");
        await late.shows(".picture.drawn");
        await late.shoot("upright-lobby");
        assert.ok(await late.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
        await late.click("#create-button");
        await late.shows("#gathering-title", "attic");
    });

    await scenario("a pasted token is enough", async (rig) => {
        const tab = await rig.open((await rig.serve(["--token-secret", secret])).page);
        await tab.fill("#token-field", "nonsense");
        await tab.click("#by-token button");
        await tab.shows("#token-fault", "token");
        await tab.fill("#token-field", ` ${tickline("token", "--name", "Ada", "--room", "den", "--token-secret", secret)} `);
        await tab.page.keyboard.press("Enter");
        await tab.inRoom(["Ada"]);
        assert.equal(await tab.page.evaluate(() => location.hash), "#room=den");
    });

    await scenario("Escape opens a menu, a link gives the same seat again, and Back leads to the lobby", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const first = await rig.open(`${server.page}#play&name=Ada`);
        await first.inRoom(["Ada", "Native"]);
        await first.page.keyboard.press("Escape");
        await first.shows("#menu");
        await first.page.keyboard.press("Escape");
        await first.lacks("#menu");
        await first.inRoom(["Ada", "Native"]);

        const [link, profile] = [await first.page.evaluate(() => location.href), first.page.browserContext()];
        const second = await rig.open(link, { profile });
        await second.inRoom(["Ada", "Native"]);
        await first.shows("#invitation-problem", "another");
        await second.page.close();
        await eventually("the server misses the player", () => walker.output.includes("Ada is away"));
        const third = await rig.open(link, { profile });
        await third.inRoom(["Ada", "Native"]);
        assert.equal(server.program.output.split('" joined').length - 1, 2);

        await third.page.keyboard.press("x"); // Wakes the sound.
        await third.page.evaluate(() => history.back());
        await third.shows(".room", "1 playing");
        await third.page.evaluate(() => history.forward());
        await third.shows("h1", "Join main");
    });
}
