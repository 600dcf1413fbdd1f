// The module that wasm-bindgen makes from `crates/angry_balls/src/browser`.

export default function start(options: { module_or_path: Response }): Promise<unknown>;
export function follow_address(): void;
export function open_file(name: string, bytes: Uint8Array): void;
export function feel_slope(right: number, up: number): void;
export function tell(words: string): void;
export function complain(words: string): void;
export function hash_after(name: string, seconds: number): string;
