// Runs a WASI program that may use the current folder and one more: wasi.mjs PROGRAM FOLDER WORD...

import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";

const [program, folder, ...words] = process.argv.slice(2);
const wasi = new WASI({ version: "preview1", args: [program, ...words], preopens: { ".": ".", [folder]: folder } });
const threw = () => {
    throw new Error("The program threw an exception.");
};
const { instance } = await WebAssembly.instantiate(readFileSync(program), {
    env: new Proxy({}, { get: () => threw }),
    wasi_snapshot_preview1: wasi.wasiImport,
});
process.exitCode = wasi.start(instance);
