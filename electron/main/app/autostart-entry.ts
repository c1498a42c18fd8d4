/** The freedesktop.org desktop entry that starts the app at login on Linux. */

/** The specification escapes an argument for its quotes, then as a string, then for field codes. */
function quoteExecArgument(argument: string): string {
  return `"${argument.replace(/["`$\\]/g, '\\$&')}"`
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')
    .replaceAll('\t', '\\t')
    .replaceAll('%', '%%');
}

export function formatAutostartEntry(command: string[]): string {
  return `[Desktop Entry]
Type=Application
Name=Crispen
Comment=Start Crispen in the tray
Icon=crispen-app
Exec=${command.map(quoteExecArgument).join(' ')}
`;
}

/** A desktop's own settings turn an entry off by adding one of these keys. */
export function isAutostartEntryEnabled(entry: string): boolean {
  return !/^(Hidden\s*=\s*true|X-GNOME-Autostart-enabled\s*=\s*false)\s*$/m.test(entry);
}
