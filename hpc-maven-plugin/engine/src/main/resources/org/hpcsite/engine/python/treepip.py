import runpy
import sys

if {"install", "uninstall"} & set(sys.argv[1:]):
    sys.exit("This pip belongs to a shared tree, which never changes. Put a venv of your own over it, and use that"
             " one's pip:\n    hpc-venv FOLDER && source FOLDER/bin/activate")
runpy.run_module("pip", run_name="__main__", alter_sys=True)
