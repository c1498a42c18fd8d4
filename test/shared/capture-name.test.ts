import { expect, test } from 'vitest';
import {
  DEFAULT_CAPTURE_NAME,
  describeTemplateError,
  expandCaptureName,
} from '../../electron/shared/capture-name.ts';

test.for([
  [DEFAULT_CAPTURE_NAME, 'Capture 2027-01-04 at 14.05.09', '.png'],
  [' {width}x{height}@{scale}x.JPG ', '300x150@1.5x', '.JPG'],
  ['v1.2 $& 図', 'v1.2 $& 図', '.png'],
])('the template %j gives %j and %s', ([template, stem, extension]) => {
  expect(describeTemplateError(template)).toBeUndefined();
  expect(
    expandCaptureName(template, new Date(2027, 0, 4, 14, 5, 9), { width: 300, height: 150 }, 1.5),
  ).toEqual({ stem, extension });
});

test.for([
  [' ', 'Enter a name'],
  ['..', 'Remove the dot'],
  ['{day}', 'Use only the fields {date}'],
  ['a/{date}', 'Leave the characters'],
  ['a\n{date}', 'Leave the characters'],
])('the template %j is refused with advice', ([template, advice]) => {
  expect(describeTemplateError(template)).toContain(advice);
});
