/* Lets a kernel that runs without the GIL notice Ctrl-C. */
#ifndef GRANDFRONT_INTERRUPT_H
#define GRANDFRONT_INTERRUPT_H
#include <Python.h>

static inline int gf_interrupted(void) {
    const PyGILState_STATE held = PyGILState_Ensure();
    const int raised = PyErr_Occurred() != NULL || PyErr_CheckSignals() < 0;
    PyGILState_Release(held);
    return raised;
}
#endif
