/* Python's guards against deep recursion assume a large stack. On a small one, deeply nested JSON in a save or an
 * action would overflow it and end the host, so such a caller waits while another thread does the work. */
#include <Python.h>

#include <pthread.h>
#include <stdint.h>

#include "internal.h"

#define ENOUGH_STACK (6 << 20)
#define OWN_STACK (16 << 20)

static int has_room(void)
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
    return here > bottom + ENOUGH_STACK && here < top;
}

void *on_large_stack(void *(*work)(void *), const void *argument)
{
    pthread_attr_t attributes;
    pthread_t thread;
    void *result = NULL;

    /* Another thread would wait for ever for a caller that holds the GIL. */
    if (has_room() || (Py_IsInitialized() && PyGILState_Check()))
        return work((void *)argument);
    if (pthread_attr_init(&attributes) != 0)
        return NULL;
    pthread_attr_setstacksize(&attributes, OWN_STACK);
    if (pthread_create(&thread, &attributes, work, (void *)argument) == 0)
        pthread_join(thread, &result);
    pthread_attr_destroy(&attributes);
    return result;
}
