import os

from setuptools import Extension, setup

# hpcsite sets MPICC to the locked wrapper, which then compiles and links.
os.environ["CC"] = os.environ.get("MPICC", "mpicc")
backend = os.environ.get("RING_BACKEND", "a workstation")

setup(ext_modules=[Extension("ring_core", ["ring_core.c"], define_macros=[("BACKEND", '"%s"' % backend)])])
