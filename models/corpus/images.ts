/** Generates image widgets from the icons and photos of Debian's packages. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp, { type Sharp } from 'sharp';
import type { Size } from '../../electron/shared/geometry.ts';
import type { Random } from './random.ts';

const ICON_DIRECTORIES = [
  ['/usr/share/icons/Papirus/16x16', [16]],
  ['/usr/share/icons/Papirus/24x24', [24]],
  ['/usr/share/icons/Papirus/48x48', [20, 32, 48]],
  ['/usr/share/icons/Tango/scalable', [16, 24, 32, 48]],
] as const;
const PHOTO_DIRECTORY = '/usr/share/backgrounds/mate/nature';

const listingCache = new Map<string, string[]>();

/** Returns the sorted paths under directory, at any depth, that end with suffix. */
export function listFiles(directory: string, suffix: string): string[] {
  const paths =
    listingCache.get(directory) ??
    readdirSync(directory, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name.toLowerCase().endsWith(suffix))
      .map((entry) => join(entry.parentPath, entry.name))
      .sort();
  listingCache.set(directory, paths);
  return paths;
}

const toDataUrl = (subtype: string, bytes: Buffer): string =>
  `data:image/${subtype};base64,${bytes.toString('base64')}`;

export function generateIcon(random: Random): string {
  const [directory, sizes] = random.pickItem(ICON_DIRECTORIES);
  const url = toDataUrl('svg+xml', readFileSync(random.pickItem(listFiles(directory, '.svg'))));
  const size = random.pickItem(sizes);
  return `<img src="${url}" width=${size} height=${size}>`;
}

/** Returns a random region of a random photo, resized to size. Enlarges only a smaller photo. */
export async function cropRandomPhoto(random: Random, size: Size): Promise<Sharp> {
  const photo = sharp(random.pickItem(listFiles(PHOTO_DIRECTORY, '.jpg')));
  const photoSize = await photo.metadata();
  const maxReduction = Math.min(photoSize.width / size.width, photoSize.height / size.height);
  const reduction = maxReduction * random.nextFloat(Math.min(1, 1 / maxReduction), 1);
  const [width, height] = [Math.floor(size.width * reduction), Math.floor(size.height * reduction)];
  const left = random.nextInteger(0, photoSize.width - width);
  const top = random.nextInteger(0, photoSize.height - height);
  return photo.extract({ left, top, width, height }).resize(size.width, size.height);
}

/** Embeds the photo at 4 times its displayed size, so that the ground truth has more detail. */
export async function generatePhoto(random: Random): Promise<string> {
  const [width, height] = [random.nextInteger(40, 150), random.nextInteger(30, 90)];
  const photo = await cropRandomPhoto(random, { width: width * 4, height: height * 4 });
  const url = toDataUrl('jpeg', await photo.jpeg({ quality: 95 }).toBuffer());
  return `<img src="${url}" width=${width} height=${height}>`;
}

/** Returns a dithered image, whose pixels are squares at every scale. */
export async function generateDitheredPhoto(random: Random): Promise<string> {
  const photo = await cropRandomPhoto(random, {
    width: random.nextInteger(16, 70),
    height: random.nextInteger(16, 40),
  });
  const bytes = await photo.png({ palette: true, colours: random.pickItem([2, 4]) }).toBuffer();
  return `<img src="${toDataUrl('png', bytes)}" style="image-rendering:pixelated">`;
}
