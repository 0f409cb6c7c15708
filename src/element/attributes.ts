// How Lit turns the tag's attributes into its properties.
import type { PropertyDeclaration, ReactiveElement } from 'lit';
import { kebabCase, toFlag, toNumbers, typedOptions } from '../pipeline/options/text.js';
import type { TagOption, TagProperties } from './properties.js';

/** The element, as its helpers see it. */
export type TagElement = ReactiveElement & TagProperties;

const BY_TEXT = {
  word: {},
  words: {},
  flag: { converter: (text) => toFlag(text) ?? false },
  // The same array may come again with new content, so the comparing is left to the runner.
  numbers: { converter: toNumbers, hasChanged: () => true },
} satisfies Record<string, PropertyDeclaration>;

const OWN: Record<Exclude<keyof TagProperties, TagOption>, PropertyDeclaration> = {
  src: {},
  parts: {},
  mesh: { attribute: false },
  shape: {},
  view: {},
  slice: {},
  camera: {},
  autoRotate: BY_TEXT.flag,
  loading: {},
  controls: BY_TEXT.flag,
  alt: {},
  meshStyle: {},
  normalized: { ...BY_TEXT.flag, attribute: 'normalize' },
  window: BY_TEXT.numbers,
};

const FROM_TABLE = typedOptions('tag').map(
  ([name, { text = 'word', isOnByDefault }]) => [name, isOnByDefault ? { converter: toFlag } : BY_TEXT[text]] as const,
);

export const PROPERTIES: Record<string, PropertyDeclaration> = Object.fromEntries(
  [...Object.entries(OWN), ...FROM_TABLE].map(([name, how]) => [name, { attribute: kebabCase(name), ...how }]),
);
