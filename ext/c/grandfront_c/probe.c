/* Asks an interpreter, in a process of its own, whether the engine can run in its environment.
 * Python can be started only once in the host, so a wrong path must be found out before that. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "internal.h"

#define PATIENCE_MS 60000
#define LONGEST_OUTPUT 65536

extern char **environ;

enum { NOISE, INSTALLATION, PREFIX, EXECUTABLE, LACKS, FIELDS };

/* Returns 0 or an errno. */
static int spawn(const char *python, pid_t *child, int *output)
{
    char *arguments[] = {(char *)python, "-c", (char *)PROBE_SCRIPT, NULL};
    posix_spawn_file_actions_t streams;
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return errno;
    int error = posix_spawn_file_actions_init(&streams);
    if (!error) {
        posix_spawn_file_actions_adddup2(&streams, ends[1], STDOUT_FILENO);
        posix_spawn_file_actions_addopen(&streams, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
        posix_spawn_file_actions_addopen(&streams, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
        error = posix_spawnp(child, python, &streams, NULL, arguments, environ);
        posix_spawn_file_actions_destroy(&streams);
    }
    close(ends[1]);
    if (error)
        close(ends[0]);
    *output = ends[0];
    return error;
}

/* Read all that the child prints, and see it off. Its status is not used, since the host may reap children itself. */
static size_t collect(pid_t child, int output, char *text)
{
    struct pollfd waiting = {.fd = output, .events = POLLIN};
    size_t length = 0;
    ssize_t got = -1;

    while (got != 0 && length < LONGEST_OUTPUT) {
        int ready = poll(&waiting, 1, PATIENCE_MS);
        got = ready > 0 ? read(output, text + length, LONGEST_OUTPUT - length) : -1;
        if (got > 0)
            length += (size_t)got;
        else if (got < 0 && (ready == 0 || errno != EINTR))
            break;
    }
    if (got != 0)
        kill(child, SIGKILL);
    close(output);
    while (waitpid(child, NULL, 0) < 0 && errno == EINTR) {
    }
    return length;
}

static int split(const char *text, size_t length, const char *fields[FIELDS])
{
    const char *end = text + length;
    for (int field = 0; field < FIELDS; field++) {
        const char *stop = memchr(text, '\0', (size_t)(end - text));
        if (!stop)
            return 0;
        fields[field] = text;
        text = stop + 1;
    }
    return strncmp(fields[INSTALLATION], "Python ", 7) == 0;
}

int probe(const char *python, struct environment *found, char *reason)
{
    const char *fields[FIELDS];
    char *text = malloc(LONGEST_OUTPUT);
    pid_t child = 0;
    int output = -1, usable = 0;
    int error = text ? spawn(python, &child, &output) : ENOMEM;

    if (error)
        snprintf(reason, LONGEST_REASON, "cannot run '%s': %s", python, strerror(error));
    else if (!split(text, collect(child, output, text), fields))
        snprintf(reason, LONGEST_REASON, "'%s' is not a working Python 3 interpreter", python);
    else if (strcmp(fields[INSTALLATION], BUILT_FOR) != 0)
        snprintf(reason, LONGEST_REASON, "'%s' is %s, but this library was built for %s; run grandfront build-c there",
                 python, fields[INSTALLATION], BUILT_FOR);
    else if (*fields[LACKS])
        snprintf(reason, LONGEST_REASON, "%s is not installed in the environment of '%s'", fields[LACKS], python);
    else {
        snprintf(found->prefix, LONGEST_PATH, "%s", fields[PREFIX]);
        snprintf(found->executable, LONGEST_PATH, "%s", fields[EXECUTABLE]);
        usable = 1;
    }
    free(text);
    return usable;
}
