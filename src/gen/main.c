#include <stdio.h>
#include <string.h>

#include "gen/generator.h"
#include "gen/topics.h"

int
main(int argc, char **argv)
{
    for (const struct topic *topic = topics; argc == 4 && topic->name; topic++) {
        if (strcmp(topic->name, argv[1]) == 0)
            return generate(topic->run, argv[2], argv[3]);
    }
    fputs("usage: qnnlint-gen TOPIC DATA_FOLDER OUTPUT_FOLDER\ntopics:", stderr);
    for (const struct topic *topic = topics; topic->name; topic++)
        fprintf(stderr, " %s", topic->name);
    fputc('\n', stderr);
    return 2;
}
