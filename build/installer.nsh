# Adds "Open with" and the crispen command for this user, and changes no default program.
!include WordFunc.nsh

!define CRISPEN_CLASS "Crispen.Picture"
# This directory is on every user's PATH, so the installer does not edit PATH.
!define CRISPEN_COMMAND "$LOCALAPPDATA\Microsoft\WindowsApps\crispen.cmd"

!macro forEachExtension ACTION
  !insertmacro ${ACTION} png
  !insertmacro ${ACTION} apng
  !insertmacro ${ACTION} jpg
  !insertmacro ${ACTION} jpeg
  !insertmacro ${ACTION} webp
  !insertmacro ${ACTION} avif
  !insertmacro ${ACTION} tif
  !insertmacro ${ACTION} tiff
  !insertmacro ${ACTION} gif
  !insertmacro ${ACTION} bmp
  !insertmacro ${ACTION} ico
!macroend

!macro addOpenWith EXTENSION
  WriteRegStr HKCU "Software\Classes\.${EXTENSION}\OpenWithProgids" "${CRISPEN_CLASS}" ""
!macroend

!macro removeOpenWith EXTENSION
  DeleteRegValue HKCU "Software\Classes\.${EXTENSION}\OpenWithProgids" "${CRISPEN_CLASS}"
!macroend

!macro customInstall
  WriteRegStr HKCU "Software\Classes\${CRISPEN_CLASS}" "" "Image"
  WriteRegStr HKCU "Software\Classes\${CRISPEN_CLASS}\shell\open\command" "" '"$INSTDIR\${APP_EXECUTABLE_FILENAME}" "%1"'
  !insertmacro forEachExtension addOpenWith

  # cmd reads a batch file in the console's code page, which may not encode the user's name.
  ${WordReplace} "$INSTDIR" "$LOCALAPPDATA" "%LOCALAPPDATA%" "+1" $R0
  CreateDirectory "$LOCALAPPDATA\Microsoft\WindowsApps"
  FileOpen $R1 "${CRISPEN_COMMAND}" w
  FileWrite $R1 '@"$R0\resources\bin\crispen.cmd" %*$\r$\n'
  FileClose $R1
!macroend

!macro customUnInstall
  !insertmacro forEachExtension removeOpenWith
  DeleteRegKey HKCU "Software\Classes\${CRISPEN_CLASS}"
  Delete "${CRISPEN_COMMAND}"
  # An update also runs the uninstaller. Electron names the login item after the app's ID.
  ${IfNot} ${isUpdated}
    DeleteRegValue HKCU "Software\Microsoft\Windows\CurrentVersion\Run" "${APP_ID}"
  ${EndIf}
!macroend
