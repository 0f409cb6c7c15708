// What `only` and `labels` make of a list of parts. A part is one of a mesh, a label of a label map, or a whole mask.
import { quote } from '../../core/error.js';
import { say } from '../../core/wording.js';
import { listLabels } from '../../volume/label-messages.js';
import { withLabels, type Label, type LabelTable } from '../../volume/labels.js';
import type { PartChoices } from '../options/parts.js';
import { badOption } from '../options/row.js';

/**
 * The label that each part gets, or 0 if it is left out. `labels` has one for each part, and a number in `only` then
 * means that label. Or it has one for each item of `only`.
 */
export function chooseLabels(parts: Label[], { only, labels }: PartChoices): number[] {
  const followsOnly = labels?.length === only?.length;
  if (labels && !followsOnly && labels.length !== parts.length) {
    const counted = `${parts.length} ${parts.length === 1 ? 'part' : 'parts'}, ${listLabels(parts)}`;
    throw badOption(
      say`{labels} has ${labels.length} numbers for ${counted}; give one for each, or for each of {only}`,
    );
  }
  const values = labels && !followsOnly ? labels : parts.map(({ value }) => value);
  if (!only) return values;
  const chosen = parts.map(() => 0);
  for (const [item, wanted] of only.entries()) {
    const places = placesOf(wanted, parts, values);
    if (places.length === 0) throw badOption(say`{only} names ${quote(wanted)}, which is none of ${listLabels(parts)}`);
    for (const place of places) chosen[place] = labels && followsOnly ? labels[item] : values[place];
  }
  return chosen;
}

/** A word is a name as it is written, else one in any letter case, else a number. */
export function placesOf(wanted: string | number, parts: Label[], values = parts.map(({ value }) => value)): number[] {
  const tests = [
    (i: number) => parts[i].name === wanted,
    (i: number) => typeof wanted === 'string' && parts[i].name.toLowerCase() === wanted.toLowerCase(),
    (i: number) => values[i] === Number(wanted),
  ];
  return tests.map((test) => [...parts.keys()].filter(test)).find((places) => places.length > 0) ?? [];
}

/** The table of the labels that were chosen. Parts that share one lend it all their names, and the first its colour. */
export function tableOf(parts: Label[], chosen: number[]): LabelTable {
  const groups = new Map<number, { names: Set<string>; color?: number }>();
  for (const [i, { name, color }] of parts.entries()) {
    const group = groups.get(chosen[i]) ?? { names: new Set(), color };
    if (name) group.names.add(name);
    if (chosen[i]) groups.set(chosen[i], group);
  }
  const labelOf = (value: number, names: Set<string>) => ({ value, name: [...names].join(' + ') });
  return withLabels(
    Array.from(groups, ([value, { names, color }]) => ({
      ...labelOf(value, names),
      ...(color !== undefined && { color }),
    })),
  );
}
