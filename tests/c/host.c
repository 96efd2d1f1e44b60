/* A host that loads the library as Node would, with RTLD_LOCAL, and obeys one command a line:
 *   open [PATH]   call [TEXT]   repeat N TEXT   free-null   reload   settings
 * With no PATH or TEXT it passes NULL. Commands that are joined by tabs run at once, each on a new thread
 * with a stack of STACK_KB. Each command prints one line. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>

#include "grandfront.h"

#define MOST_THREADS 16

static const char *path;
static void *library;
static __typeof__(grandfront_open) *open_engine;
static __typeof__(grandfront_call) *call;
static __typeof__(grandfront_free) *release;
static pthread_barrier_t ready;

static void load(void)
{
    if (!(library = dlopen(path, RTLD_NOW | RTLD_LOCAL))) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    open_engine = dlsym(library, "grandfront_open");
    call = dlsym(library, "grandfront_call");
    release = dlsym(library, "grandfront_free");
}

static char *settings(void)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fprintf(out, "%s %zu %d", setlocale(LC_ALL, NULL), __fbufsize(stdout), !!getenv("LC_CTYPE"));
    for (int number = 1; number < 32; number++) {
        struct sigaction action;
        sigaction(number, NULL, &action);
        fprintf(out, " %p", (void *)action.sa_handler);
    }
    fclose(out);
    return text;
}

static char *last_reply(long repeats, const char *request)
{
    while (--repeats > 0)
        release(call(request));
    char *reply = call(request), *copy = strdup(reply);
    release(reply);
    return copy;
}

static char *obey(char *rest)
{
    const char *verb = strsep(&rest, " ");
    if (!strcmp(verb, "open"))
        return strdup(open_engine(rest) == 1 ? "1" : "0");
    if (!strcmp(verb, "call"))
        return last_reply(1, rest);
    if (!strcmp(verb, "repeat")) {
        long repeats = atol(strsep(&rest, " "));
        return last_reply(repeats, rest);
    }
    if (!strcmp(verb, "settings"))
        return settings();
    if (!strcmp(verb, "free-null"))
        release(NULL);
    if (!strcmp(verb, "reload")) {
        dlclose(library);
        load();
    }
    return strdup("done");
}

static void *obey_with_the_others(void *command)
{
    pthread_barrier_wait(&ready);
    return obey(command);
}

static void say(char *text)
{
    puts(text);
    free(text);
}

static void obey_at_once(char *line)
{
    char *commands[MOST_THREADS];
    pthread_t threads[MOST_THREADS];
    pthread_attr_t small;
    unsigned count = 0;

    while (line && count < MOST_THREADS)
        commands[count++] = strsep(&line, "\t");
    pthread_barrier_init(&ready, NULL, count);
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1024 * atol(getenv("STACK_KB") ?: "128"));
    for (unsigned each = 0; each < count; each++)
        pthread_create(&threads[each], &small, obey_with_the_others, commands[each]);
    for (unsigned each = 0; each < count; each++) {
        void *text;
        pthread_join(threads[each], &text);
        say(text);
    }
    pthread_attr_destroy(&small);
    pthread_barrier_destroy(&ready);
}

int main(int count, char **arguments)
{
    static char buffer[1000];
    char *line = NULL;
    size_t room = 0;

    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    signal(SIGINT, SIG_DFL); /* a shell may have left it ignored */
    path = arguments[count - 1];
    load();
    while (getline(&line, &room, stdin) > 0) {
        line[strcspn(line, "\n")] = '\0';
        if (strchr(line, '\t'))
            obey_at_once(line);
        else
            say(obey(line));
        fflush(stdout);
    }
    return 0;
}
