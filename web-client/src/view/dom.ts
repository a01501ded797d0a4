// Text reaches the page only as text nodes, so a name can never become markup.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
    return document.getElementById(id) as Type;
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
    tag: Tag,
    className: string,
    ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

export function setText(target: HTMLElement, text: string): void {
    if (target.textContent !== text) target.textContent = text;
}

export function setHidden(id: string, hidden: boolean): void {
    if (byId(id).hidden !== hidden) byId(id).hidden = hidden;
}

// `spoken` is its name for a screen reader, which also tells it from the others of a list.
export function button(label: string, spoken: string, onClick: () => void): HTMLButtonElement {
    const made = element("button", "", label);
    made.type = "button";
    made.setAttribute("aria-label", spoken);
    made.onclick = onClick;
    return made;
}

const shownModels = new WeakMap<HTMLElement, string>();

// Rebuilds `target` only when `model` differs from what it shows. The focus stays with its data-key.
export function show<Model>(target: HTMLElement, model: Model, build: (model: Model) => Node[]): void {
    const key = JSON.stringify(model);
    if (shownModels.get(target) === key) return;
    shownModels.set(target, key);
    const focused = target.querySelector<HTMLElement>(":focus")?.dataset["key"];
    target.replaceChildren(...build(model));
    if (focused !== undefined) target.querySelector<HTMLElement>(`[data-key="${CSS.escape(focused)}"]`)?.focus();
}
