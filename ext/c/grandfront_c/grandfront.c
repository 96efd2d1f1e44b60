/* The three public functions. */
#include <Python.h>

#include <pthread.h>
#include <stdatomic.h>

#include "grandfront.h"
#include "internal.h"

#define ERROR_REPLY(code, message) \
    "{\"jsonrpc\": \"2.0\", \"id\": null, \"error\": {\"code\": " #code ", \"message\": \"" message "\"}}"

/* It needs no memory, so that a reply is never NULL. */
static char no_reply[] = ERROR_REPLY(-32603, "the engine could not reply");

static atomic_int is_open;

static pthread_mutex_t opening = PTHREAD_MUTEX_INITIALIZER; /* it guards all of the below */
static char reason[LONGEST_REASON] = "call grandfront_open first";
static struct environment in_use; /* empty until Python has been started, or found running */
static int python_is_broken;

static int open_alone(const char *python)
{
    static struct environment asked;

    if (python_is_broken)
        return 0;
    if (is_open && strcmp(python, in_use.executable) == 0)
        return 1;
    if (!check_host_python(reason) || !probe(python, &asked, reason))
        return 0;
    if (*in_use.prefix && strcmp(asked.prefix, in_use.prefix) != 0) {
        snprintf(reason, LONGEST_REASON, "this process has already started the environment %.900s", in_use.prefix);
        return 0;
    }
    if (!Py_IsInitialized() && !start_python(asked.executable, reason)) {
        python_is_broken = 1;
        return 0;
    }
    in_use = asked;
    if (!is_open)
        is_open = start_engine(reason);
    return is_open;
}

/* NULL if it fails. */
static void *open_in_turn(void *python)
{
    pthread_mutex_lock(&opening);
    int opened = open_alone(python);
    pthread_mutex_unlock(&opening);
    return opened ? python : NULL;
}

int grandfront_open(const char *python)
{
    return on_large_stack(open_in_turn, python ? python : BUILT_BY) != NULL;
}

static char *refusal(const char *cause)
{
    static const char shape[] = ERROR_REPLY(-32000, "the library is not open: %s");
    char plain[LONGEST_REASON], reply[sizeof shape + LONGEST_REASON];

    snprintf(plain, sizeof plain, "%s", cause);
    for (char *letter = plain; *letter; letter++)
        if (*letter < ' ' || *letter > '~' || *letter == '"' || *letter == '\\')
            *letter = '?';
    snprintf(reply, sizeof reply, shape, plain);
    return strdup(reply);
}

static void *answer(void *request)
{
    if (!is_open) {
        pthread_mutex_lock(&opening); /* another thread may be opening it now */
        int opened = is_open;
        char *reply = opened ? NULL : refusal(reason);
        pthread_mutex_unlock(&opening);
        if (!opened)
            return reply;
    }
    return Py_IsInitialized() ? engine_answer(request) : refusal("the host has shut Python down");
}

char *grandfront_call(const char *request)
{
    char *reply = on_large_stack(answer, request ? request : "");
    return reply ? reply : no_reply;
}

void grandfront_free(char *reply)
{
    if (reply != no_reply)
        free(reply);
}
