@echo off
rem The same as ./run, for Windows.
setlocal
set "python=py -3"
where py >nul 2>nul || set "python=python"
%python% -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
if errorlevel 1 (
    echo Domino Companion needs Python 3.11 or later: https://www.python.org/downloads/ 1>&2
    exit /b 1
)
%python% "%~dp0scripts\bootstrap.py" %*
exit /b %errorlevel%
