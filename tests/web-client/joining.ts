import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { eventually, tickline } from "./programs";
import type { Server } from "./rig";
import { isSeenWalking, scenario, secret, seesWalking } from "./scenario";

const markup = "<img src=x onerror=alert(1)>";

export async function joining(): Promise<void> {
    await scenario("a browser and a native client see each other move, and names stay text", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, markup);
        const tab = await rig.open(server.page);
        await tab.fill("#name-field", "Ada");
        await tab.shows(".room", "1 playing");
        await tab.click(".room .primary");
        await tab.inRoom(["Ada", markup]);
        await seesWalking(tab, markup);
        await isSeenWalking(tab, walker);
        assert.equal((await tab.page.$$("img")).length, 0);

        // The first player is red, and nothing else in the arena is.
        const redPixels = await tab.page.evaluate(() => {
            const canvas = document.querySelector<HTMLCanvasElement>("#world")!;
            const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
            return data.filter((red, i) => i % 4 === 0 && red === 0xff && data[i + 1] === 0x5a && data[i + 2] === 0x5a).length;
        });
        assert.ok(redPixels > 0);

        await tab.leave();
        await tab.shows(".room", "1 playing");
        await tab.click(".room button:not(.primary)");
        await tab.inRoom([markup]);
        await tab.shows("#footer", `Watching ${markup}`);
    });

    await scenario("a room's name stays text, and a password keeps a room private", async (rig) => {
        const server = await rig.serve();
        await (await rig.open(`${server.page}#play&name=Bo&level=ship&room=${encodeURIComponent(markup)}`)).inRoom(["Bo"]);
        await (await rig.open(`${server.page}#play&name=Cyd&room=den&password=sesame`)).inRoom(["Cyd"]);

        const tab = await rig.open(`${server.page}#name=Ada`);
        await tab.shows(".room", "Outer Drift");
        assert.deepEqual(await tab.texts(".room strong"), [markup]);
        await tab.fill("#find-field", "den");
        await tab.click("#find-room button");
        await tab.shows("#company", "private");
        assert.deepEqual(await tab.texts("#guests li"), []);
        await tab.click("#join-button");
        await tab.shows("#guest-password-fault", "This room needs a password.");
        assert.equal(await tab.focused(), "guest-password-field");
        await tab.page.keyboard.type("sesame");
        await tab.lacks("#guest-password-fault");
        await tab.page.keyboard.press("Enter");
        await tab.inRoom(["Ada", "Cyd"]);
        assert.equal(await tab.page.evaluate(() => location.href), `${server.page}#room=den`);
    });

    await scenario("the name field says when a name has too many characters", async (rig) => {
        const tab = await rig.open((await rig.serve()).page);
        await tab.fill("#name-field", "Ж".repeat(33));
        await tab.click("#play-button");
        await tab.shows("#name-fault", "That is 33 characters; the limit is 32.");
        await tab.fill("#name-field", `e${"\u0301".repeat(5000)}`); // One character, which no message holds.
        await tab.click("#play-button");
        await tab.shows("#name-fault", "too long");
        await tab.fill("#name-field", "Ж".repeat(32));
        await tab.lacks("#name-fault");
        await tab.click("#play-button");
        await tab.inRoom(["Ж".repeat(32)]);
    });

    await scenario("a password and a token cross plain HTTP unreadably", async (rig) => {
        const password = "open sesame, said the forty";
        const token = tickline("token", "--name", "Ada", "--token-secret", secret);
        const invited = await rig.relay(await rig.serve(["--token-secret", secret]));
        await (await rig.open(`${invited.page}#play`)).shows("#problem", "This server needs a token.");
        await (await rig.open(`${invited.page}#token=${token}`)).inRoom(["Ada"]);
        assert.ok(!invited.hasOverheard(token.slice(-40)));

        const relay = await rig.relay(await rig.serve());
        const tab = await rig.open(`${relay.page}#${String(new URLSearchParams({ play: "", name: "Bo", room: "den", password }))}`);
        await tab.inRoom(["Bo"]);
        assert.equal(await tab.page.evaluate(() => isSecureContext), false);
        assert.ok(!relay.hasOverheard(password));

        // The relay would have noticed.
        await tab.page.evaluate((text) => {
            const socket = new WebSocket(`ws://${location.host}/play`, "tickline.1");
            socket.onopen = () => socket.send(new TextEncoder().encode(text));
        }, password);
        await eventually("a password in the clear is overheard", () => relay.hasOverheard(password));
    });

    await scenario("a full room and a crowded address are refused in words", async (rig) => {
        const server = await rig.serve(["--max-players", "1", "--max-clients-per-address", "2", "--limit-loopback"]);
        await (await rig.open(`${server.page}#play&name=Bo`)).inRoom(["Bo"]);
        const tab = await rig.open(`${server.page}#play&name=Ada`);
        await tab.shows("#problem", "full");
        await tab.shows(".room .primary[aria-disabled=true]");
        await tab.click(".room button:not(.primary)");
        await tab.inRoom(["Bo"]);
        await (await rig.open(`${server.page}#watch`)).shows("#problem", "from your address");
    });

    await scenario("a page of another origin cannot connect, and finds no operator's route", async (rig) => {
        const [server, other] = [await rig.serve(), await rig.serve()];
        const { page } = await rig.open(server.page);
        const connects = ({ page: target }: Server): Promise<boolean> =>
            page.evaluate((url) => {
                const socket = new WebSocket(url, "tickline.channel");
                return new Promise<boolean>((resolve) => (socket.onopen = socket.onerror = (it) => resolve(it.type === "open")));
            }, `${target.replace("http", "ws")}play`);
        assert.deepEqual([await connects(server), await connects(other)], [true, false]);
        for (const path of ["metrics", "healthz", "v1/rooms"]) {
            assert.equal(await page.evaluate(async (url) => (await fetch(url)).status, path), 404);
        }
    });

    await scenario("--web takes a port alone and prints a link for other machines, and 0 turns it off", async (rig) => {
        const first = await rig.serve(["--web", ":0"]);
        const own = Object.values(networkInterfaces()).flatMap((all) => all ?? []).filter((it) => !it.internal && it.family === "IPv4");
        const printed = new URL(/In a browser: +(\S+)/.exec(first.program.output)![1]!);
        assert.ok(own.length === 0 || own.some((it) => it.address === printed.hostname), printed.href);
        const tab = await rig.open(`${first.page}#play&name=Ada`);
        await tab.inRoom(["Ada"]);
        await tab.click("#invite-button");
        await tab.shows("#copied");
        assert.equal(await tab.page.$eval("input#link-field", (field) => field.value), `${printed.href}#room=main`);
        await first.program.stop();
        assert.equal((await rig.serve(["--web", new URL(first.page).port])).page, first.page);
        assert.equal((await fetch(first.page)).status, 200);
        assert.equal((await rig.serve(["--web", "0"])).page, "");
    });
}
