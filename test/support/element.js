// Helpers for the browser tests of the tag.
import { executeServerCommand } from '@web/test-runner-commands';
import '/dist/voxel-view.js';

/** Appends HTML to the page, and returns its first `<voxel-view>`. */
export function mount(html) {
  const holder = document.body.appendChild(document.createElement('main'));
  holder.innerHTML = html;
  return holder.querySelector('voxel-view');
}

export function unmountAll() {
  for (const holder of document.querySelectorAll('main')) holder.remove();
  scrollTo(0, 0);
}

/** The detail of the element's next event of a type. An `error` that comes first rejects. */
export function next(element, type = 'volume') {
  return new Promise((resolve, reject) => {
    element.addEventListener(type, ({ detail }) => resolve(detail), { once: true });
    element.addEventListener('error', ({ detail }) => reject(detail), { once: true });
  });
}

/** Mounts a tag with these attributes and properties, and waits for its volume. */
export async function shown(attributes, properties) {
  const element = Object.assign(mount(`<voxel-view ${attributes}></voxel-view>`), properties);
  await next(element);
  return element;
}

/** A list that gathers the details of a type of event. */
export function record(target, type) {
  const details = [];
  target.addEventListener(type, ({ detail }) => details.push(detail));
  return details;
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function until(test) {
  for (const start = performance.now(); !(await test()); await sleep(10)) {
    if (performance.now() - start > 30_000) throw new Error(`never true: ${test}`);
  }
}

/** What a promise rejects with. */
export const rejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('it did not reject')),
    (reason) => reason,
  );

export const part = (element, name) => element.shadowRoot.querySelector(`[part~="${name}"]`);

export const textOf = (element, name) => part(element, name)?.textContent.replace(/\s+/g, ' ').trim();

/** A control of the toolbar, by its name. */
export const control = (element, name) =>
  [...element.shadowRoot.querySelectorAll('button, select, input')].find(
    (node) => (node.ariaLabel ?? node.textContent.trim()) === name,
  );

export function choose(input, value, type) {
  input.value = value;
  input.dispatchEvent(new Event(type));
}

/** Whether the element took the files. */
export function drop(element, files) {
  const dataTransfer = new DataTransfer();
  for (const file of files) dataTransfer.items.add(file);
  return !element.dispatchEvent(new DragEvent('drop', { cancelable: true, dataTransfer }));
}

/** Downloads through the toolbar, and returns the link that would have saved the file. */
export async function save(element, format) {
  const { click } = HTMLAnchorElement.prototype;
  await until(() => control(element, 'Download').ariaDisabled === 'false');
  const link = await new Promise((resolve) => {
    HTMLAnchorElement.prototype.click = function () {
      resolve(this);
    };
    choose(control(element, 'File format'), format, 'change');
    control(element, 'Download').click();
  });
  HTMLAnchorElement.prototype.click = click;
  return link;
}

/** Lets the page draw some frames, for a test that nothing happens. */
export async function frames(count = 5) {
  for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
}

/** Of a bitmap, or of an element's picture: how much is covered, its mean place and colour, and a hash. */
export function look(source) {
  const image = source instanceof HTMLElement ? part(source, 'canvas') : source;
  const { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext('2d');
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  const sums = [0, 0, 0, 0, 0];
  let count = 0;
  let hash = 0;
  for (let pixel = 0; pixel < width * height; pixel++) {
    const [r, g, b, alpha] = data.subarray(pixel * 4, pixel * 4 + 4);
    if (alpha < 200) continue;
    count++;
    hash = (Math.imul(hash, 31) + pixel + r + g + b) | 0;
    [(pixel % width) / width, pixel / width / height, r, g, b].forEach((value, i) => (sums[i] += value));
  }
  const [x, y, ...rgb] = sums.map((sum) => sum / count);
  return { cover: count / (width * height), x, y, rgb, hash };
}

/** Does something, and waits until the element shows another picture, in full sharpness. */
export async function redrawn(element, action) {
  const before = look(element).hash;
  await action();
  const isSharp = () => part(element, 'canvas').width === element.clientWidth * devicePixelRatio;
  await until(() => isSharp() && look(element).hash !== before);
  return look(element);
}

const remote = (device) =>
  new Proxy(
    {},
    {
      get:
        (_, action) =>
        (...args) =>
          executeServerCommand('user', { device, action, args }),
    },
  );

/** Puppeteer's page and its devices, whose events are real. */
export const [page, mouse, keyboard, touchscreen] = [undefined, 'mouse', 'keyboard', 'touchscreen'].map(remote);

/** Focuses an element's picture, and presses keys. */
export async function press(element, ...keys) {
  element.focus();
  for (const key of keys) await keyboard.press(key);
}

/** A point of an element, by fractions of its width and height. */
export function at(element, across = 0.5, down = 0.5) {
  const { left, top, width, height } = element.getBoundingClientRect();
  return [Math.round(left + across * width), Math.round(top + down * height)];
}

/** A closed box, wound outward. */
export function boxMesh([x0, y0, z0], [x1, y1, z1]) {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((i) => [i & 1 ? x1 : x0, i & 2 ? y1 : y0, i & 4 ? z1 : z0]);
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  const indices = quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number));
  return { positions: new Float32Array(corners), indices: new Uint32Array(indices) };
}

export function objFile({ positions, indices }, name = 'box.obj') {
  const lines = (word, values) =>
    Array.from(values, (value, i) => (i % 3 ? ` ${value}` : `\n${word} ${value}`)).join('');
  return new File(
    [
      lines('v', positions),
      lines(
        'f',
        indices.map((index) => index + 1),
      ),
      '\n',
    ],
    name,
  );
}
