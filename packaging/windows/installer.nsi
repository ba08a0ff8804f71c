; Installs for one user, and so needs no administrator. `package` defines VERSION, FOLDER, ICON, OUTPUT and
; REMOVALS, which deletes just the files of FOLDER: worlds and settings are elsewhere, and stay.
Unicode true
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma
Name Karst
OutFile "${OUTPUT}"

!define CLASSES "Software\Classes"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Karst"
InstallDir "$LOCALAPPDATA\Programs\Karst"
InstallDirRegKey HKCU "${ENTRY}" InstallLocation

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\karst.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; After `--`, nothing in a file's name or a link is read as a flag.
!macro Associate CLASS TITLE
    WriteRegStr HKCU "${CLASSES}\${CLASS}" "" "${TITLE}"
    WriteRegStr HKCU "${CLASSES}\${CLASS}\DefaultIcon" "" "$INSTDIR\karst.exe,0"
    WriteRegStr HKCU "${CLASSES}\${CLASS}\shell\open\command" "" '"$INSTDIR\karst.exe" play -- "%1"'
!macroend

!macro TellExplorer
    System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

; A program that runs cannot be opened for writing.
!macro AwaitExit PROGRAM
    ${DoWhile} ${FileExists} "$INSTDIR\${PROGRAM}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${PROGRAM}" a
        ${IfNot} ${Errors}
            FileClose $0
            ${Break}
        ${EndIf}
        MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "Karst is running. Close it, and then retry." /SD IDCANCEL IDRETRY +2
        Abort
    ${Loop}
!macroend

Section
    !insertmacro AwaitExit karst.exe
    !insertmacro AwaitExit karst.com
    ; An earlier version takes its own files away.
    ReadRegStr $0 HKCU "${ENTRY}" InstallLocation
    ${If} $0 == $INSTDIR
        ExecWait '"$INSTDIR\uninstall.exe" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath $INSTDIR
    File /r "${FOLDER}/*"
    WriteUninstaller "$INSTDIR\uninstall.exe"
    CreateShortcut "$SMPROGRAMS\Karst.lnk" "$INSTDIR\karst.exe"
    CreateShortcut "$SMPROGRAMS\Karst in VR.lnk" "$INSTDIR\karst.exe" "play --vr"

    WriteRegStr HKCU "${CLASSES}\.karst" "" Karst.World
    !insertmacro Associate Karst.World "Karst world"
    !insertmacro Associate karst "URL:Karst invite"
    WriteRegStr HKCU "${CLASSES}\karst" "URL Protocol" ""
    !insertmacro TellExplorer

    WriteRegStr HKCU "${ENTRY}" DisplayName Karst
    WriteRegStr HKCU "${ENTRY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" DisplayIcon "$INSTDIR\karst.exe,0"
    WriteRegStr HKCU "${ENTRY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${ENTRY}" UninstallString '"$INSTDIR\uninstall.exe"'
    WriteRegDWORD HKCU "${ENTRY}" NoModify 1
    WriteRegDWORD HKCU "${ENTRY}" NoRepair 1
SectionEnd

Section Uninstall
    !insertmacro AwaitExit karst.exe
    !insertmacro AwaitExit karst.com
    Delete "$INSTDIR\uninstall.exe"
    !include "${REMOVALS}"
    Delete "$SMPROGRAMS\Karst.lnk"
    Delete "$SMPROGRAMS\Karst in VR.lnk"
    DeleteRegKey HKCU "${CLASSES}\.karst"
    DeleteRegKey HKCU "${CLASSES}\Karst.World"
    DeleteRegKey HKCU "${CLASSES}\karst"
    DeleteRegKey HKCU "${ENTRY}"
    !insertmacro TellExplorer
SectionEnd
