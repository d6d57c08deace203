/** Text that stands for itself in a LIKE pattern. */
export function literally(text: string): string {
  return text.replaceAll(/[\\%_]/g, "\\$&");
}
