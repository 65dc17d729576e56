/* The MPI calls of a ring of ranks, for Python. */
#include <Python.h>
#include <mpi.h>

static int rank, size;

static PyObject* start(PyObject* module, PyObject* unused) {
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  return Py_BuildValue("ii", rank, size);
}

static PyObject* stop(PyObject* module, PyObject* unused) {
  MPI_Finalize();
  Py_RETURN_NONE;
}

static PyObject* shift(PyObject* module, PyObject* arguments) {
  double value;
  int way;
  if (!PyArg_ParseTuple(arguments, "di", &value, &way)) {
    return NULL;
  }
  MPI_Sendrecv_replace(&value, 1, MPI_DOUBLE, (rank + size + way) % size, 0,
                       (rank + size - way) % size, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return PyFloat_FromDouble(value);
}

static PyObject* greatest(PyObject* module, PyObject* arguments) {
  double value;
  if (!PyArg_ParseTuple(arguments, "d", &value)) {
    return NULL;
  }
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return PyFloat_FromDouble(value);
}

static PyObject* library(PyObject* module, PyObject* unused) {
  char text[MPI_MAX_LIBRARY_VERSION_STRING];
  int length;
  MPI_Get_library_version(text, &length);
  return PyUnicode_FromString(text);
}

static PyMethodDef functions[] = {
    {"start", start, METH_NOARGS, "Starts MPI, and returns (rank, size)."},
    {"stop", stop, METH_NOARGS, "Ends MPI."},
    {"shift", shift, METH_VARARGS, "Sends a number up (1) or down (-1), and returns what came."},
    {"greatest", greatest, METH_VARARGS, "Returns the greatest of all ranks' numbers."},
    {"library", library, METH_NOARGS, "Returns what the MPI library calls itself."},
    {NULL, NULL, 0, NULL}};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ring_core", NULL, -1, functions};

PyMODINIT_FUNC PyInit_ring_core(void) {
  PyObject* module = PyModule_Create(&definition);
  if (module != NULL && PyModule_AddStringConstant(module, "backend", BACKEND) < 0) {
    Py_CLEAR(module);
  }
  return module;
}
