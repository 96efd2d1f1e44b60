/* What the library's own files share. None of it is exported. */
#include <stddef.h>

#define LONGEST_PATH 4096
#define LONGEST_REASON 1024

/* An interpreter's account of itself. */
struct environment {
    char prefix[LONGEST_PATH];
    char executable[LONGEST_PATH];
};

/* Each of these returns 1, or else 0 with the cause in `reason`, which has room for LONGEST_REASON bytes. */
int probe(const char *python, struct environment *found, char *reason);
int start_python(const char *executable, char *reason);
int check_host_python(char *reason);
int start_engine(char *reason);

/* What `work` returns, or NULL if it needed a thread and there was none to be had. */
void *on_large_stack(void *(*work)(void *), const char *text);

/* Written in Python, in engine.py. A reply comes from malloc; it is NULL if memory ran out. */
int engine_load(char *reason, size_t room);
char *engine_answer(const char *request);

/* Written for each build by library.py. */
extern const char BUILT_BY[];
extern const char BUILT_FOR[];
extern const char PROBE_SCRIPT[];
