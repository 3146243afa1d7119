@echo off
rem Double-click on Windows. The window stays open if there is a message to read.
call "%~dp0run.cmd" serve || pause
