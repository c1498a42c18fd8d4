import { join } from 'node:path';
import { app } from 'electron';

export const getHistoryDirectory = (): string => join(app.getPath('userData'), 'History');
