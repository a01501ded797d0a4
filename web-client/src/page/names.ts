// The server's rules for names, so that a field can say so before a join is refused.

import { Intent } from "../wire";

export const maxCharacters = { name: 32, room: 64, message: 200 } as const;
export const defaultRoom = "main";

// Equal for names that differ only in case or spacing.
export function nameKey(name: string): string {
    return name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
}

// The default room is there for whoever comes. Any other that has closed is not made anew.
export function intentToEnter(room: string): Intent {
    return nameKey(room) === defaultRoom ? Intent.either : Intent.existing;
}

// Empty if the name fits. Characters count as a reader sees them, which a field's maxlength does not.
export function faultInName(kind: keyof typeof maxCharacters, text: string): string {
    if (text.length <= maxCharacters[kind]) return "";
    const count = [...new Intl.Segmenter().segment(text.trim().replace(/\s+/g, " "))].length;
    return count > maxCharacters[kind] ? `That is ${count} characters; the limit is ${maxCharacters[kind]}.` : "";
}
