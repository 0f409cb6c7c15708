/** How long a browser gets to start saving, in ms. */
const SAVE_TIME = 60_000;

export function download(file: File): void {
  const link = document.createElement('a');
  link.download = file.name;
  link.href = URL.createObjectURL(file);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVE_TIME);
}
