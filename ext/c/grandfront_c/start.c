/* Starts Python inside the host, and leaves the host's signals, locale and streams as they were. */
#include <Python.h>

#include <dlfcn.h>
#include <signal.h>

#include "internal.h"

#define VERSION_PREFIX Py_STRINGIFY(PY_MAJOR_VERSION) "." Py_STRINGIFY(PY_MINOR_VERSION) "."

/* A plugin may print, but the host's input and output are not its to use. */
static const char KEEP_OFF_STREAMS[] = "import io, sys; sys.stdin, sys.stdout = io.StringIO(), sys.stderr";

/* A host that is itself Python lends us its own functions, whatever this library was linked with. */
int check_host_python(char *reason)
{
    const char *version = Py_GetVersion();
    if (strncmp(version, VERSION_PREFIX, strlen(VERSION_PREFIX)) == 0)
        return 1;
    snprintf(reason, LONGEST_REASON, "this process already holds Python %.*s, but the library was built for %s",
             (int)strcspn(version, " "), version, BUILT_FOR);
    return 0;
}

/* Extension modules look for libpython among the global symbols, where a host that uses RTLD_LOCAL has not put it. */
static int share_libpython(char *reason)
{
    Dl_info libpython;
    if (dladdr((void *)Py_IsInitialized, &libpython) && dlopen(libpython.dli_fname, RTLD_NOW | RTLD_GLOBAL))
        return 1;
    if (dlsym(dlopen(NULL, RTLD_NOW), "Py_IsInitialized")) /* it is linked into the program itself */
        return 1;
    snprintf(reason, LONGEST_REASON, "cannot make the symbols of libpython global");
    return 0;
}

/* The isolated settings touch nothing of the host's. Packages are still found as the interpreter itself finds them. */
static PyStatus initialize(const char *executable)
{
    PyPreConfig early;
    PyPreConfig_InitIsolatedConfig(&early);
    early.isolated = 0;
    early.use_environment = early.utf8_mode = 1;
    PyStatus status = Py_PreInitialize(&early);
    if (PyStatus_Exception(status))
        return status;

    PyConfig config;
    PyConfig_InitIsolatedConfig(&config);
    config.isolated = 0;
    config.use_environment = config.user_site_directory = 1;
    status = PyConfig_SetBytesString(&config, &config.executable, executable);
    if (!PyStatus_Exception(status))
        status = Py_InitializeFromConfig(&config);
    PyConfig_Clear(&config);
    return status;
}

int start_python(const char *executable, char *reason)
{
    struct sigaction interrupt;

    if (!share_libpython(reason))
        return 0;
    sigaction(SIGINT, NULL, &interrupt);
    PyStatus status = initialize(executable);
    if (PyStatus_Exception(status)) {
        snprintf(reason, LONGEST_REASON, "Python did not start: %s", status.err_msg ? status.err_msg : "it exited");
        return 0;
    }
    /* The first import of `signal` takes SIGINT whatever the settings say, so get it over with and undo it. */
    Py_XDECREF(PyImport_ImportModule("_signal"));
    PyErr_Clear();
    if (interrupt.sa_handler == SIG_DFL)
        sigaction(SIGINT, &interrupt, NULL);
    PyRun_SimpleString(KEEP_OFF_STREAMS);
    PyEval_SaveThread();
    return 1;
}
