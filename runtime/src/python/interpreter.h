// The part of CPython's stable ABI that replays use. It is weak, since most programs are not Python.
#pragma once

#include <cstddef>
#include <memory>

struct PyObject {
  ptrdiff_t references;
  PyObject* type;
};

struct PyMethodDef {
  const char* name;
  PyObject* (*function)(PyObject* self, PyObject* arguments);
  int convention;
  const char* help;
};

#define COCLPY_PYTHON extern "C" __attribute__((weak))
COCLPY_PYTHON PyObject _Py_NoneStruct, _Py_TrueStruct, _Py_FalseStruct, *PyExc_Exception;
COCLPY_PYTHON void Py_IncRef(PyObject*);
COCLPY_PYTHON void Py_DecRef(PyObject*);
COCLPY_PYTHON char* PyBytes_AsString(PyObject*);
COCLPY_PYTHON PyObject* PyCFunction_NewEx(PyMethodDef*, PyObject* self, PyObject* module);
COCLPY_PYTHON void PyErr_Clear();
COCLPY_PYTHON int PyErr_ExceptionMatches(PyObject*);
COCLPY_PYTHON void PyErr_Fetch(PyObject** kind, PyObject** value, PyObject** traceback);
COCLPY_PYTHON PyObject* PyErr_Occurred();
COCLPY_PYTHON void PyErr_Restore(PyObject* kind, PyObject* value, PyObject* traceback);
COCLPY_PYTHON void PyEval_RestoreThread(void*);
COCLPY_PYTHON void* PyEval_SaveThread();
COCLPY_PYTHON double PyFloat_AsDouble(PyObject*);
COCLPY_PYTHON PyObject* PyList_GetItem(PyObject*, ptrdiff_t);
COCLPY_PYTHON int PyList_SetItem(PyObject*, ptrdiff_t, PyObject* stolen);
COCLPY_PYTHON int PyList_SetSlice(PyObject*, ptrdiff_t first, ptrdiff_t end, PyObject* items);
COCLPY_PYTHON ptrdiff_t PyList_Size(PyObject*);
COCLPY_PYTHON long long PyLong_AsLongLongAndOverflow(PyObject*, int* overflow);
COCLPY_PYTHON ptrdiff_t PyLong_AsSsize_t(PyObject*);
COCLPY_PYTHON void* PyLong_AsVoidPtr(PyObject*);
COCLPY_PYTHON PyObject* PyLong_FromVoidPtr(void*);
COCLPY_PYTHON PyObject* PyObject_CallFunctionObjArgs(PyObject*, ...);
COCLPY_PYTHON PyObject* PyObject_CallNoArgs(PyObject*);
COCLPY_PYTHON PyObject* PyObject_CallObject(PyObject*, PyObject* arguments);
COCLPY_PYTHON PyObject* PyObject_GetAttr(PyObject*, PyObject* name);
COCLPY_PYTHON int PyObject_RichCompareBool(PyObject*, PyObject*, int comparison);
COCLPY_PYTHON PyObject* PyTuple_GetItem(PyObject*, ptrdiff_t);
COCLPY_PYTHON ptrdiff_t PyTuple_Size(PyObject*);
COCLPY_PYTHON PyObject* PyUnicode_InternFromString(const char*);
#undef COCLPY_PYTHON

namespace coclpy::python {

constexpr int kTakesTuple = 1, kEqual = 2;

struct Release {
  void operator()(PyObject* object) const { Py_DecRef(object); }
};
using Owned = std::unique_ptr<PyObject, Release>;

inline Owned share(PyObject* object) { return Py_IncRef(object), Owned(object); }
inline Owned attribute(PyObject* object, PyObject* name) {
  return Owned(PyObject_GetAttr(object, name));
}

inline Owned call(PyObject* function) { return Owned(PyObject_CallNoArgs(function)); }

template <class... Objects>
Owned call(PyObject* function, Objects... arguments) {
  return Owned(PyObject_CallFunctionObjArgs(function, arguments..., nullptr));
}

}  // namespace coclpy::python
