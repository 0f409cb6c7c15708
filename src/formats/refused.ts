// Formats that people bring and that are not read, each with a program that converts it.

/** By how a file starts, with a character for each byte. */
const REFUSED: [RegExp, string][] = [
  [/^[^]{128}DICM/, 'is a DICOM file; convert its series to NIfTI or NRRD with dcm2niix or 3D Slicer'],
  [/^(Kaydara FBX|; FBX)/, 'is an FBX file; convert it to GLB with Blender'],
  // Each line has its section's letter in column 73, and then its number.
  [/^.{72}S[ 0]{6}1/, 'is an IGES file; convert it to STEP with FreeCAD, or export it as STEP'],
];

/** What a file of such a format is, and the way out, as words that follow its name. */
export function refusedFormatOf(bytes: Uint8Array): string | undefined {
  const start = String.fromCharCode(...bytes.subarray(0, 132));
  return REFUSED.find(([pattern]) => pattern.test(start))?.[1];
}
