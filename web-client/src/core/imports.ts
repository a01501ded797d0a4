// What any instance of a module needs from the page.

import { sodiumImports, type View } from "./sodium";

const wasiBadDescriptor = 8;

// A module has no files, so what a game prints is lost. Any other call that it makes ends it.
function fallbackFor({ module, name }: WebAssembly.ModuleImportDescriptor): () => number {
    if (name.startsWith("fd_")) return () => wasiBadDescriptor;
    return () => {
        throw new Error(name.startsWith("__cxa_") ? "The module threw an exception." : `The module called ${module}.${name}.`);
    };
}

// `calls` are the page's own functions.
export function importsOf(module: WebAssembly.Module, view: View, calls: WebAssembly.ModuleImports): WebAssembly.Imports {
    const imports: WebAssembly.Imports = {
        env: { ...sodiumImports(view), ...calls },
        wasi_snapshot_preview1: {
            environ_sizes_get: (count: number, size: number) => {
                for (const out of [count, size]) view(out, 4).fill(0);
                return 0;
            },
        },
    };
    for (const wanted of WebAssembly.Module.imports(module)) {
        (imports[wanted.module] ??= {})[wanted.name] ??= fallbackFor(wanted);
    }
    return imports;
}
