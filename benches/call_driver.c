/* Each line of input is a count and a request. It makes that many calls to libgrandfront, and prints the last reply. */
#include <stdio.h>
#include <stdlib.h>

#include "grandfront.h"

int main(void)
{
    char line[1024], *request;
    if (!grandfront_open(NULL))
        return 1;
    while (fgets(line, sizeof line, stdin)) {
        for (long left = strtol(line, &request, 10); left > 0; left--) {
            char *reply = grandfront_call(request);
            if (left == 1)
                puts(reply);
            grandfront_free(reply);
        }
        fflush(stdout);
    }
    return 0;
}
