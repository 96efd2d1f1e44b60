/* Grandfront as a C library. Every function may be called from any thread, and none ends the process. */
#ifndef GRANDFRONT_H
#define GRANDFRONT_H

#ifdef __cplusplus
extern "C" {
#endif

/* Start the engine in the environment of an interpreter, such as ".venv/bin/python". NULL means the interpreter that
 * built this library. Returns 1 on success. After 0, the reply to any call says why, and you may try again.
 * A process has one environment: opening it again returns 1, and opening another returns 0. */
int grandfront_open(const char *python);

/* Answer one JSON-RPC message, given in UTF-8. The reply is never NULL: it is one line of JSON in ASCII, or "" if
 * the message was a notification. It is yours until you pass it to grandfront_free. */
char *grandfront_call(const char *request);

/* Release a reply. NULL is ignored. */
void grandfront_free(char *reply);

#ifdef __cplusplus
}
#endif

#endif
