// The page in a headless browser, against real servers and a native client.

import { drawing } from "./drawing";
import { joining } from "./joining";
import { playing } from "./playing";
import { predicting } from "./predicting";
import { resuming } from "./resuming";
import { browser } from "./scenario";

for (const suite of [drawing, joining, playing, predicting, resuming]) await suite();
await browser.close();
