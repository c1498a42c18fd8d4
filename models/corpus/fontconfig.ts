import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export type SubpixelOrder = 'none' | 'rgb' | 'bgr';

/**
 * Writes a fontconfig file into directory and returns its path. Hinting is off, because hinted
 * outlines move between sizes, and Chromium's flags do not disable it.
 */
export function writeFontconfig(
  directory: string,
  subpixelOrder: SubpixelOrder,
  extraFontDirectories: string[] = [],
): string {
  const settings = {
    hinting: '<bool>false</bool>',
    hintstyle: '<const>hintnone</const>',
    embeddedbitmap: '<bool>false</bool>',
    antialias: '<bool>true</bool>',
    rgba: `<const>${subpixelOrder}</const>`,
    lcdfilter: '<const>lcddefault</const>',
  };
  const edits = Object.entries(settings).map(
    ([name, value]) => `<edit name="${name}" mode="assign">${value}</edit>`,
  );
  const path = join(directory, `${randomUUID()}.conf`);
  writeFileSync(
    path,
    `<fontconfig>${['/usr/share/fonts', ...extraFontDirectories].map((fontDirectory) => `<dir>${fontDirectory}</dir>`).join('')}
    <cachedir prefix="xdg">fontconfig</cachedir>
    <match target="font">${edits.join('')}</match></fontconfig>`,
  );
  return path;
}
