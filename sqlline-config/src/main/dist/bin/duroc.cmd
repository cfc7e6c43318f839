@echo off
rem Starts Duroc on Windows. This launcher has not been tested.
rem Needs Java 17 or later, in JAVA_HOME or on the PATH. DUROC_OPTS holds flags for Java.
setlocal

set "java=java.exe"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java.exe"
"%java%" --enable-native-access=ALL-UNNAMED -version >nul 2>&1 <nul || (
  echo error: Duroc needs Java 17 or later; set JAVA_HOME, or put java on the PATH 1>&2
  exit /b 2
)

rem The launcher for POSIX shells, beside this one, gives the reasons for these.
set "flags=-Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr -Xss64m"
set "flags=%flags% -Dfile.encoding=UTF-8 -Djdk.console=java.base"
set "flags=%flags% --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow"

rem Duroc writes UTF-8, so the console is switched to that while it runs.
for /f "tokens=2 delims=:." %%p in ('chcp ^<nul') do set "page=%%p"
chcp 65001 >nul <nul
"%java%" %flags% %DUROC_OPTS% -cp "%~dp0..\lib\*" dev.duroc.cli.Main %*
set "status=%errorlevel%"
chcp %page% >nul <nul
exit /b %status%
