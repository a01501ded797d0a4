// One page in a browser, as a player uses it.

import type { BoundingBox, KeyInput, Page } from "puppeteer-core";
import { eventually } from "./programs";

const shots = process.env["TICKLINE_TEST_SHOTS"]; // A folder for screenshots.

export class Tab {
    constructor(readonly page: Page) {}

    // Of the visible elements. A page that is just reloading has none.
    async texts(selector: string): Promise<string[]> {
        const read = (all: string): string[] =>
            [...document.querySelectorAll(all)].filter((it) => it.checkVisibility()).map((it) => it.textContent ?? "");
        return this.page.evaluate(read, selector).catch(() => []);
    }

    async shows(selector: string, text = ""): Promise<void> {
        const holds = async (): Promise<boolean> => (await this.texts(selector)).some((it) => it.includes(text));
        await eventually(`${selector} shows "${text}"`, holds, () => this.describe());
    }

    async lacks(selector: string, text = ""): Promise<void> {
        const holds = async (): Promise<boolean> => !(await this.texts(selector)).some((it) => it.includes(text));
        await eventually(`${selector} does not show "${text}"`, holds, () => this.describe());
    }

    async box(selector: string): Promise<BoundingBox> {
        await this.shows(selector);
        return (await (await this.page.$(selector))!.boundingBox())!;
    }

    async focused(): Promise<string> {
        return this.page.evaluate(() => document.activeElement!.getAttribute("aria-label") ?? document.activeElement!.id);
    }

    async shoot(name: string): Promise<void> {
        if (shots) await this.page.screenshot({ path: `${shots}/${name}.png` });
    }

    async say(text: string): Promise<void> {
        await this.page.keyboard.press("t");
        await this.page.keyboard.type(text);
        await this.page.keyboard.press("Enter");
    }

    async leave(): Promise<void> {
        await this.click("#menu-button");
        await this.click("#leave");
        await this.shows("#lobby");
    }

    async inRoom(names: string[]): Promise<void> {
        const listed = async (): Promise<string> => String((await this.texts("#standings .who, #gathered .member-name, #notice, .problem")).sort());
        await eventually(`the page lists ${String(names)}`, async () => (await listed()) === String([...names].sort()), () => this.describe());
    }

    async click(selector: string): Promise<void> {
        await this.shows(selector);
        await (this.page.viewport()?.hasTouch && process.argv[2] !== "firefox" ? this.page.tap(selector) : this.page.click(selector));
    }

    async fill(selector: string, text: string): Promise<void> {
        await this.shows(selector);
        await this.page.$eval(selector, (field, value) => {
            (field as HTMLInputElement).value = value;
            field.dispatchEvent(new Event("input", { bubbles: true }));
        }, text);
    }

    async holding(key: KeyInput, meanwhile: () => Promise<unknown>): Promise<void> {
        await this.page.keyboard.down(key);
        await meanwhile();
        await this.page.keyboard.up(key);
    }

    // A figure of the net graph, which has to be open.
    async plotted(label: string): Promise<string> {
        return (await this.texts(`output[aria-label="${label}"]`))[0] ?? "";
    }

    private async describe(): Promise<string> {
        return this.page.evaluate(() => `The ${document.visibilityState} page ${location.href} says: ${document.body.innerText}`).catch(String);
    }

    async predicts(): Promise<void> {
        if ((await this.texts("#net-graph")).length === 0) await this.page.keyboard.press("F3");
        await eventually("the page predicts", async () => /^\d+$/.test(await this.plotted("corrections")));
    }
}
