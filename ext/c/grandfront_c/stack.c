/* Python's guards against deep recursion assume a large stack. On a small one, deeply nested JSON in a save or an
 * action would overflow it and end the host, so such a caller waits while another thread does the work. */
#include <Python.h>

#include <pthread.h>
#include <stdint.h>

#include "internal.h"

#define SHORT_TEXT 1024 /* too short to be nested dangerously */
#define ENOUGH_FOR_SHORT (768 << 10)
#define ENOUGH_FOR_ANY (6 << 20)
#define OWN_STACK (16 << 20)

static int has_room(size_t needed)
{
    static _Thread_local uintptr_t bottom, top;
    pthread_attr_t attributes;

    if (!top && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *lowest;
        size_t size;
        if (pthread_attr_getstack(&attributes, &lowest, &size) == 0) {
            bottom = (uintptr_t)lowest;
            top = bottom + size;
        }
        pthread_attr_destroy(&attributes);
    }
    uintptr_t here = (uintptr_t)&attributes; /* a coroutine's is outside its thread's stack */
    return here > bottom + needed && here < top;
}

void *on_large_stack(void *(*work)(void *), const char *text)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;
    size_t needed = strnlen(text, SHORT_TEXT) < SHORT_TEXT ? ENOUGH_FOR_SHORT : ENOUGH_FOR_ANY;

    /* Another thread would wait for ever for a caller that holds the GIL. */
    if (has_room(needed) || (Py_IsInitialized() && PyGILState_Check()))
        return work((void *)text);
    if (pthread_attr_init(&attributes) != 0)
        return NULL;
    pthread_attr_setstacksize(&attributes, OWN_STACK);
    if (pthread_create(&thread, &attributes, work, (void *)text) == 0)
        pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}
